// The main part for string permutationGame(List<int> arr), or with int[], in any class.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

namespace Permgame
{
    static class Driver
    {
        const int NoVerdictStatus = 86;
        const BindingFlags AnyOwn = BindingFlags.DeclaredOnly | BindingFlags.Public
            | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

        static bool Takes(MethodInfo method, Type argument)
        {
            ParameterInfo[] parameters = method.GetParameters();
            return parameters.Length == 1 && parameters[0].ParameterType.IsAssignableFrom(argument);
        }

        // Unlike MethodInfo.Invoke, a delegate lets the function's exceptions through as they are.
        static Func<Row, string> Bind<Row>(MethodInfo method)
        {
            object receiver = method.IsStatic ? null : Activator.CreateInstance(method.DeclaringType, true);
            return (Func<Row, string>)method.CreateDelegate(typeof(Func<Row, string>), receiver);
        }

        static int Main()
        {
            MethodInfo[] found = typeof(Driver).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(AnyOwn))
                .Where(method => method.Name == "permutationGame" && !method.IsAbstract
                    && method.ReturnType == typeof(string)
                    && (Takes(method, typeof(List<int>)) || Takes(method, typeof(int[]))))
                .ToArray();
            if (found.Length != 1)
            {
                Console.Error.WriteLine("permgame: expected one string permutationGame(List<int> arr), "
                    + "or with int[], and found " + found.Length);
                return NoVerdictStatus;
            }
            bool takesList = Takes(found[0], typeof(List<int>));
            Func<List<int>, string> ofList = takesList ? Bind<List<int>>(found[0]) : null;
            Func<int[], string> ofArray = takesList ? null : Bind<int[]>(found[0]);

            List<int> numbers = Console.In.ReadToEnd()
                .Split(new[] { ' ', '\t', '\r', '\n' }, StringSplitOptions.RemoveEmptyEntries)
                .Select(int.Parse).ToList();
            StringBuilder answers = new StringBuilder();
            for (int left = numbers[0], at = 1; left > 0; left--, at += numbers[at] + 1)
            {
                List<int> entries = numbers.GetRange(at + 1, numbers[at]);
                answers.Append(takesList ? ofList(entries) : ofArray(entries.ToArray())).Append('\n');
            }
            File.WriteAllText(Environment.GetEnvironmentVariable("OUTPUT_PATH"), answers.ToString());
            return 0;
        }
    }
}
