// The main part for permutationGame(arr: Array<Int>), or with IntArray or a list, in a class or in none.
package permgame

import java.io.File
import java.lang.reflect.InvocationTargetException
import java.lang.reflect.Method
import java.lang.reflect.Modifier
import java.util.jar.JarFile
import kotlin.system.exitProcess

private const val NO_VERDICT_STATUS = 86

/** The entries in the form that the method takes, or null if it takes none of them. */
private fun argumentFor(
    method: Method,
    entries: List<Int>,
): Any? =
    listOf<Any>(entries.toTypedArray(), entries.toIntArray(), ArrayList(entries)).firstOrNull {
        method.parameterTypes.singleOrNull()?.isInstance(it) == true
    }

/** Looks through our own jar, which holds the solution and Kotlin's library. */
private fun findFunctions(): List<Method> =
    JarFile(System.getProperty("java.class.path"))
        .entries()
        .toList()
        .map { it.name }
        .filter { it.endsWith(".class") && !it.startsWith("kotlin/") && !it.startsWith("META-INF/") }
        .map { Class.forName(it.removeSuffix(".class").replace('/', '.'), false, ClassLoader.getSystemClassLoader()) }
        .flatMap { it.declaredMethods.toList() }
        .filter { it.name == "permutationGame" && !Modifier.isAbstract(it.modifiers) }
        .filter { argumentFor(it, listOf()) != null }

/** An object and a companion have an instance already, in a static field. */
private fun instanceOf(type: Class<*>): Any {
    val fields = type.declaredFields.toList() + type.enclosingClass?.declaredFields.orEmpty()
    val field = fields.firstOrNull { it.type == type && Modifier.isStatic(it.modifiers) }
    return field?.apply { isAccessible = true }?.get(null)
        ?: type.getDeclaredConstructor().apply { isAccessible = true }.newInstance()
}

fun main() {
    // @JvmStatic makes a second method of a companion's function, in the class around it.
    val all = findFunctions()
    val found = all.filter { one -> all.none { it.declaringClass.name == one.declaringClass.name + "\$Companion" } }
    if (found.size != 1) {
        System.err.println("permgame: expected one permutationGame(arr: Array<Int>), and found ${found.size}")
        exitProcess(NO_VERDICT_STATUS)
    }
    val function = found[0].apply { isAccessible = true }
    val receiver = if (Modifier.isStatic(function.modifiers)) null else instanceOf(function.declaringClass)
    val input = System.`in`.bufferedReader().readText()
    val numbers = Regex("[0-9]+").findAll(input).map { it.value.toInt() }.iterator()
    val answers = StringBuilder()
    try {
        repeat(numbers.next()) {
            val entries = List(numbers.next()) { numbers.next() }
            answers.append(function.invoke(receiver, argumentFor(function, entries))).append('\n')
        }
    } catch (thrown: InvocationTargetException) {
        throw thrown.targetException
    }
    File(System.getenv("OUTPUT_PATH")).writeText(answers.toString())
}
