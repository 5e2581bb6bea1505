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
 * "Driver --find FILE:CLASS..." prints a line for each of them, and of the classes in them, that
 * has a main or that function.
 */
public final class Driver {
    public static void main(String[] arguments) throws Throwable {
        if (arguments[0].equals("--find")) {
            for (String argument : Arrays.copyOfRange(arguments, 1, arguments.length)) {
                String[] parts = argument.split(":");
                describe(parts[0], Class.forName(parts[1], false, Driver.class.getClassLoader()));
            }
            return;
        }
        try {
            answer(Class.forName(arguments[0]));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** Prints the number of the file, the words that apply, and the name: "0 main public a.B". */
    private static void describe(String file, Class<?> type) {
        Method main = method(type, "main", String[].class);
        String traits = (main != null ? " main" : "")
            + (function(type) != null ? " function" : "");
        boolean isPublic = Modifier.isPublic(type.getModifiers()) && !type.isMemberClass();
        if (!traits.isEmpty())
            System.out.println(file + traits + (isPublic ? " public " : " ") + type.getName());
        for (Class<?> inner : type.getDeclaredClasses())
            describe(file, inner);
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
