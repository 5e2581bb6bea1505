// The judge's template: a search over sets of the entries that are left, with an array as its memo.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

class Result
{
    static bool Wins(List<int> arr, int left, bool?[] memo)
    {
        if (memo[left] == null)
        {
            List<int> places = Enumerable.Range(0, arr.Count).Where(i => (left >> i & 1) != 0).ToList();
            bool over = places.Zip(places.Skip(1), (a, b) => arr[a] < arr[b]).All(rises => rises);
            memo[left] = !over && places.Any(i => !Wins(arr, left ^ 1 << i, memo));
        }
        return memo[left].Value;
    }

    public static string permutationGame(List<int> arr)
    {
        return Wins(arr, (1 << arr.Count) - 1, new bool?[1 << arr.Count]) ? "Alice" : "Bob";
    }
}

// The template's main part.
class Solution
{
    public static void Main()
    {
        TextWriter output = new StreamWriter(Environment.GetEnvironmentVariable("OUTPUT_PATH"), true);
        for (int left = int.Parse(Console.ReadLine()); left > 0; left--)
        {
            Console.ReadLine();
            List<int> arr = Console.ReadLine().Split(' ').Select(int.Parse).ToList();
            output.WriteLine(Result.permutationGame(arr));
        }
        output.Close();
    }
}
