// Free style, in a package and in a file that is not named after its class.
package games.theory;

import java.util.Scanner;

public class PermutationGame {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        for (int left = input.nextInt(); left > 0; left--) {
            int[] entries = new int[input.nextInt()];
            for (int i = 0; i < entries.length; i++)
                entries[i] = input.nextInt();
            boolean[] wins = new boolean[1 << entries.length];
            for (int set = 1; set < wins.length; set++) {
                boolean over = true, hasGoodMove = false;
                for (int i = 0, last = 0; i < entries.length; i++) {
                    if ((set >> i & 1) == 1) {
                        over &= entries[i] > last;
                        hasGoodMove |= !wins[set ^ 1 << i];
                        last = entries[i];
                    }
                }
                wins[set] = !over && hasGoodMove;
            }
            System.out.println(wins[wins.length - 1] ? "Alice" : "Bob");
        }
    }
}
