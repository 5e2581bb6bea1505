// The judge's template: a search over lists, with a map as its memo.
import java.io.*;
import java.util.*;

class Result {
    private static boolean wins(List<Integer> list, Map<List<Integer>, Boolean> memo) {
        Boolean known = memo.get(list);
        if (known != null)
            return known;
        boolean over = list.equals(new ArrayList<>(new TreeSet<>(list))), won = false;
        for (int i = 0; i < list.size() && !over && !won; i++) {
            List<Integer> rest = new ArrayList<>(list);
            rest.remove(i);
            won = !wins(rest, memo);
        }
        memo.put(list, won);
        return won;
    }

    public static String permutationGame(List<Integer> arr) {
        return wins(arr, new HashMap<>()) ? "Alice" : "Bob";
    }
}

// The template's main part.
public class Solution {
    public static void main(String[] args) throws IOException {
        Scanner input = new Scanner(System.in);
        try (PrintWriter output = new PrintWriter(System.getenv("OUTPUT_PATH"))) {
            for (int left = input.nextInt(); left > 0; left--) {
                List<Integer> arr = new ArrayList<>();
                for (int n = input.nextInt(); n > 0; n--)
                    arr.add(input.nextInt());
                output.println(Result.permutationGame(arr));
            }
        }
    }
}
