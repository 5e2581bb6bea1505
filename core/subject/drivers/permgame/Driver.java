package permgame;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StreamTokenizer;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * "Driver CLASS" is the main part for the permutationGame of that class.
 * "Driver --list main|function CLASS..." prints those of the classes, and of the classes in them,
 * that have a main or that function.
 */
public final class Driver {
    public static void main(String[] arguments) throws Throwable {
        if (arguments[0].equals("--list")) {
            for (String name : Arrays.copyOfRange(arguments, 2, arguments.length))
                list(Class.forName(name, false, Driver.class.getClassLoader()), arguments[1]);
            return;
        }
        try {
            answer(Class.forName(arguments[0]));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static void list(Class<?> type, String wanted) {
        if (wanted.equals("main") ? hasMain(type) : function(type) != null)
            System.out.println("class " + type.getName());
        for (Class<?> inner : type.getDeclaredClasses())
            list(inner, wanted);
    }

    /** From Java 25 on, a main needs no argument. */
    private static boolean hasMain(Class<?> type) {
        for (Method method : type.getDeclaredMethods())
            if (method.getName().equals("main") && method.getParameterCount() == 0
                && !Modifier.isPrivate(method.getModifiers()))
                return true;
        return method(type, "main", String[].class) != null;
    }

    /** The method of that name that takes one such argument, or null. */
    private static Method method(Class<?> type, String name, Class<?> argument) {
        for (Method method : type.getDeclaredMethods())
            if (method.getName().equals(name) && method.getParameterCount() == 1
                && method.getParameterTypes()[0].isAssignableFrom(argument))
                return method;
        return null;
    }

    /** Today's template passes a list, and an older one an array. */
    private static Method function(Class<?> type) {
        Method ofList = method(type, "permutationGame", ArrayList.class);
        return ofList != null ? ofList : method(type, "permutationGame", int[].class);
    }

    private static void answer(Class<?> type) throws Exception {
        Method function = function(type);
        function.setAccessible(true);
        Object receiver = null;
        if (!Modifier.isStatic(function.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        boolean takesArray = function.getParameterTypes()[0].isArray();

        StreamTokenizer input =
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
        StringBuilder answers = new StringBuilder();
        for (int left = read(input); left > 0; left--) {
            int[] array = new int[read(input)];
            List<Integer> list = new ArrayList<>();
            for (int i = 0; i < array.length; i++)
                list.add(array[i] = read(input));
            Object entries = takesArray ? array : list;
            answers.append(function.invoke(receiver, entries)).append('\n');
        }
        String path = System.getenv("OUTPUT_PATH");
        try (PrintStream output = path == null ? System.out : new PrintStream(path)) {
            output.print(answers);
        }
    }

    private static int read(StreamTokenizer input) throws Exception {
        input.nextToken();
        return (int) input.nval;
    }
}
