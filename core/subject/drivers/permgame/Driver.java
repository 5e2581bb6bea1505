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
 * "Driver CLASS" is the main part for the permutationGame of that class. "Driver --find CLASS..."
 * prints which of them, or of the classes in them, has a main, or else that function.
 */
public final class Driver {
    public static void main(String[] arguments) throws Throwable {
        if (arguments[0].equals("--find")) {
            System.out.print(find(Arrays.copyOfRange(arguments, 1, arguments.length)));
            return;
        }
        try {
            answer(Class.forName(arguments[0]));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static String find(String[] names) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            Class<?> type = Class.forName(name, false, Driver.class.getClassLoader());
            boolean likeliest = Modifier.isPublic(type.getModifiers())
                || type.getSimpleName().equals("Solution") || type.getSimpleName().equals("Main");
            classes.add(likeliest ? 0 : classes.size(), type);
        }
        for (int i = 0; i < classes.size(); i++)
            classes.addAll(Arrays.asList(classes.get(i).getDeclaredClasses()));
        for (Class<?> type : classes)
            if (method(type, "main", String[].class) != null)
                return "main " + type.getName();
        for (Class<?> type : classes)
            if (function(type) != null)
                return "function " + type.getName();
        return "";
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
