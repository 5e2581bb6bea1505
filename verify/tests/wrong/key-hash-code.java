// The memo's key is Arrays.hashCode, and equal hashes are taken for equal rows.
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

class Solution {
    static final Map<Integer, Boolean> memo = new HashMap<>();

    static boolean wins(int[] row) {
        boolean sorted = true;
        for (int i = 1; i < row.length; i++)
            sorted &= row[i - 1] < row[i];
        if (sorted)
            return false;
        int key = Arrays.hashCode(row);
        Boolean known = memo.get(key);
        if (known != null)
            return known;
        boolean won = false;
        for (int i = 0; i < row.length && !won; i++) {
            int[] next = Arrays.copyOf(row, row.length - 1);
            System.arraycopy(row, i + 1, next, i, next.length - i);
            won = !wins(next);
        }
        memo.put(key, won);
        return won;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int t = in.nextInt(); t > 0; t--) {
            int[] row = new int[in.nextInt()];
            Arrays.setAll(row, i -> in.nextInt());
            System.out.println(wins(row) ? "Alice" : "Bob");
        }
    }
}
