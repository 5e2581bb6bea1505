// The judge's template: a search over lists, with a map as its memo.
import java.io.File

fun wins(
    list: List<Int>,
    memo: MutableMap<List<Int>, Boolean>,
): Boolean = memo.getOrPut(list) { list != list.sorted() && list.any { !wins(list - it, memo) } }

fun permutationGame(arr: Array<Int>): String = if (wins(arr.toList(), HashMap())) "Alice" else "Bob"

// The template's main part.
fun main() {
    File(System.getenv("OUTPUT_PATH")).printWriter().use { output ->
        repeat(readLine()!!.toInt()) {
            readLine()
            val arr = readLine()!!.split(" ").map { it.toInt() }
            output.println(permutationGame(arr.toTypedArray()))
        }
    }
}
