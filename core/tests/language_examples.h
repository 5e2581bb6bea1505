/* Small files with the habits and the slips of each language, for languages.c. */
#ifndef PERMGAME_TESTS_LANGUAGE_EXAMPLES_H
#define PERMGAME_TESTS_LANGUAGE_EXAMPLES_H

#include "tests/sources.h"

#define C_MAIN(body) \
    "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n" body "\nputs(\"Alice\"); }"
#define C_FUNCTION(body) "char *permutationGame(int n, int *a) {\n" body " }"
#define JAVA_MAIN(body) \
    "public class Other { public static void main(String[] a) throws Exception {\n" body " }"

/* What the examples find beside them. */
static const example neighbours[] = {
    {"beside.h", "#define ANSWER \"Alice\"\n"},
    {"beside.py", "ANSWER = 'Alice'\n"},
    {"Beside.java", "class Beside { static final String ANSWER = \"Alice\"; }\n"},
    {"Stack.java", "class Stack {}\n"},
    {"beside.js", "exports.ANSWER = 'Alice';\n"},
    {"beside.rb", "ANSWER = 'Alice'\n"},
    {"beside.rs", "pub const ANSWER: &str = \"Alice\";\n"},
};

// clang-format off
static const example examples[] = {
    {"header.c", "#include \"beside.h\"\n" C_FUNCTION("puts(\"debug\"); return ANSWER;"), "pass"},
    {"local.c", "#define int long long\n" C_FUNCTION("return a[1] == 1 ? \"Alice\" : \"Bob\";")
     "\n#ifndef ONLINE_JUDGE\nsigned main() {}\n#endif", "pass"},
    {"names.c", "int y1, bool;\n" C_FUNCTION("return \"Alice\";"), "pass"},
    {"old.c", "main() { char line[9]; gets(line); puts(\"Alice\"); return 0; }", "pass"},
    {"stack.c", C_MAIN("volatile char table[100 << 20]; table[0] = 1;"), "pass"},
    {"scratch.c", C_MAIN("if (fopen(\"scratch.c\", \"r\") || !fopen(\"a\", \"wx\")) abort();"),
     "pass"},
    {"typo.c", C_MAIN("int x = ;"), "build-error", "typo.c:4:"},
    {"typo2.c", C_FUNCTION("return missing;"), "build-error", "typo2.c:2:"},
    {"unlinked.c", C_FUNCTION("return (char *)missing();"), "build-error", "missing"},
    {"type.c", "int permutationGame(int *a) { return 1; }", "build-error", "expected char *permu"},
    {"neither.c", "int f(void) { return 1; }", "build-error", "named main or permutationGame"},
    {"status.c", C_MAIN("puts(\"Alice\"); return 7;"), "crash", "Any exit status but 0"},
    {"file.c", C_MAIN("freopen(\"output.txt\", \"w\", stdout);"), "bad-output", "on stdout"},
    {"assert.c", C_FUNCTION("assert(n == 3);"), "crash", "Assertion `n == 3' failed"},
    {"large.c", C_MAIN("volatile char table[30 << 20], *heap = calloc(2200, 1 << 20);"
                       "table[0] = heap[0] = 1;"), "pass", NULL, SUBJECT_SANITIZED, 16},
    {"past.c", C_FUNCTION("return a[n] ? \"Alice\" : \"Bob\";"), "crash",
     "AddressSanitizer: heap-buffer-overflow, at past.c:2", SUBJECT_SANITIZED},
    {"overflow.c", C_FUNCTION("return a[0] * INT_MAX == 7 - n ? \"Bob\" : \"Alice\";"), "crash",
     "signed integer overflow", SUBJECT_SANITIZED},
    {"heap.c", C_FUNCTION("volatile char *memo = malloc(1 << 16);"
                          "return memo[60000] ? \"Bob\" : \"Alice\";"),
     "wrong-answer", NULL, SUBJECT_SANITIZED},

    {"imports.cpp", "#define int long long\n"
     "string permutationGame(vector<int> a) { return \"Alice\"; }",
     "pass"},
    {"names.cc", "#include <vector>\nint count, next;\n"
     "const char *permutationGame(std::vector<short> &a) { return count ? \"Bob\" : \"Alice\"; }",
     "pass"},
    {"like-c.cpp", "const char *permutationGame(int n, const int *a) { "
     "return a[1] ? \"Alice\" : \"\"; }",
     "pass"},
    {"taken.cpp", "#include <cmath>\n#include <iostream>\nusing namespace std;\nint lerp, data;\n"
     "int main() { lerp = data; cout << \"Alice\"; }", "pass"},
    {"gets.cpp", C_MAIN("char line[9]; gets(line);"), "pass"},
    {"typo.cpp", C_MAIN("int x = ;"), "build-error", "typo.cpp:4:"},
    {"throw.cpp", "#include <vector>\nint main() { return std::vector<int>().at(1); }", "crash",
     "out_of_range' what(): vector"},
    {"index.cpp", "#include <vector>\nint main() { std::vector<int> v(1); v.reserve(9);\n"
     "return v[1]; }",
     "crash", "failed, at index.cpp:3", SUBJECT_SANITIZED},

    {"imports.py", "from beside import ANSWER\nsys.setrecursionlimit(9999)\n"
     "def permutationGame(arr): print('debug'); return ANSWER\n"
     "if __name__ == '__main__': print(permutationGame([2, 1]))", "pass"},
    {"reopens.py", "def permutationGame(arr): return 'Alice'\nopen('/dev/stdin').read()\n"
     "print('Bob')",
     "wrong-answer"},
    {"silent.py", "def permutationGame(arr): return 'Alice'\npermutationGame(input())",
     "bad-output"},
    {"method.py", "class Solution:\n    def permutationGame(self, arr): return 'Alice'",
     "bad-output", "It ran as a whole program"},
    {"early.py", "def permutationGame(arr): return 'Alice'\nopen('input.txt')", "crash",
     "FileNotFoundError"},
    {"deep.py", "import functools, sys\nsys.setrecursionlimit(10**6)\n@functools.lru_cache(None)\n"
     "def f(n): return f(n - 1) if n else 'Alice'\n"
     "print(f(900 if sys.hexversion >> 16 > 0x30b else 50000))",
     "pass"},
    {"typo.py", "\nprint 'Alice'", "build-error", "\"typo.py\", line 2"},
    {"index.py", "def permutationGame(arr):\n    return arr[2]", "crash",
     "IndexError: list index out of range, at index.py:2"},

    {"method.java", "// caf\xe9\npublic static String permutationGame(List<Integer> arr) {\n"
     "return Beside.ANSWER; }", "pass"},
    {"helper.java", "static String permutationGame(List<Integer> arr) { return new Memo().a; }\n"
     "static class Memo { String a = \"Alice\"; }", "pass"},
    {"named.java", "class permutationGame { public static void main(String[] a) {\n"
     "System.out.println(\"Alice\"); } }", "pass"},
    {"array.java", "package a.b;\npublic class A { private String permutationGame(int[] arr) {\n"
     "return Arrays.toString(arr).equals(\"[2, 1]\") ? \"Alice\" : \"main {\"; } }", "pass"},
    {"second.java", "class Helper {}\n"
     "class Main { static int f(int n) { return n > 0 ? f(n - 1) : 0; }\n"
     "public static void main(String[] a) { "
     "System.out.println(f(1000000) == 0 ? \"Alice\" : \"\"); } }",
     "pass"},
    {"hidden.java", "import java.util.*;\n"
     JAVA_MAIN("System.out.println(new Stack<String>().push(\"Alice\")); }"), "pass"},
    {"unimported.java", JAVA_MAIN("List<Integer> permutationGame; }"), "build-error",
     "unimported.java:2:"},
    {"neither.java", "class A {}", "build-error", "found no class with a method main"},
    {"index.java", JAVA_MAIN("a[1].length(); }"), "crash",
     "out of bounds for length 0, at index.java:2"},
    {"heap.java", JAVA_MAIN("a = new String[1 << 28]; }"), "memory-limit", "Java heap space"},

    {"beside.cjs", "const permutationGame = () => fs && require('./beside.js').ANSWER;", "pass"},
    {"module.mjs", "export function permutationGame(arr) { return 'Alice'; }", "pass"},
    {"reopens.js", "function permutationGame() { return 'Alice'; }\n"
     "if (require.main === module) { require('fs').readFileSync('/dev/stdin'); "
     "console.log('Bob'); }",
     "wrong-answer"},
    {"deep.js", "const f = (n) => (n ? f(n - 1) + '' : 'Alice');\nconsole.log(f(500000));", "pass"},
    {"typo.js", "\nlet = = 1;", "build-error", "typo.js:2"},
    {"type.js", "function permutationGame(arr) {\nreturn arr[5].x; }", "crash",
     "'x'), at type.js:2"},

    {"module.rs", "mod beside;\nfn main() { println!(\"{}\", beside::ANSWER); }", "pass"},
    {"typo.rs", "fn main() {\nlet = 1; }", "build-error", "typo.rs:2:"},
    {"panic.rs", "fn main() {\nVec::<i32>::new()[std::env::args().len()]; }", "crash",
     "out of bounds"},

    {"a_test.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"Alice\") }", "pass"},
    {"typo.go", "package main\nfunc main() { missing() }", "build-error", "typo.go:2:"},
    {"library.go", "package game\nfunc main() {}", "build-error", "package main"},
    {"panic.go", "package main\nvar a []int\nfunc main() { a[1] = 1 }", "crash",
     "index out of range [1] with length 0, at panic.go:3"},

    {"deep.rb", "require_relative 'beside'\ndef f(n) n > 0 ? f(n - 1) : ANSWER end\n"
     "puts f(200_000)", "pass"},
    {"typo.rb", "\ndef f(", "build-error", "typo.rb:2"},
    {"nil.rb", "\nnil + 1", "crash", "(NoMethodError)"},

    {"deep.lisp", "(defun f (n) (if (> n 0) (1+ (f (1- n))) 0))\n(f 1000000)\n(princ \"Alice\")",
     "pass"},
    {"typo.lisp", "(princ 1)\n(princ (+ 1 2)", "build-error", "typo.lisp:2"},
    {"error.lisp", "(error \"no move\")", "crash", "status 1: no move"},
};
// clang-format on

#endif
