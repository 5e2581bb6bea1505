/* Small files with the habits and the slips of each language, for languages.c. */
#ifndef PERMGAME_TESTS_LANGUAGE_EXAMPLES_H
#define PERMGAME_TESTS_LANGUAGE_EXAMPLES_H

#include "tests/sources.h"

#define C_MAIN(body) \
    "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n" body "\nputs(\"Alice\"); }"
#define C_FUNCTION(body) "char *permutationGame(int n, int *a) {\n" body " }"
#define C_DEMO "int main(void) { puts(\"Bob\"); return 0; }"
#define PYTHON_FUNCTION "def permutationGame(arr): return 'Alice'\n"
#define JS_FUNCTION "function permutationGame(arr) { return 'Alice'; }\n"
#define JAVA_FUNCTION "static String permutationGame(int[] arr) { return \"Alice\"; }\n"
#define JAVA_CLASS(name, body) \
    "class " name " { public static void main(String[] a) throws Exception {\n" body " } }\n"
#define JAVA_READS "System.in.read(); System.out.println(\"Alice\");"
#define JAVA_MAIN(body) \
    "public class Other { public static void main(String[] a) throws Exception {\n" body " }"

/* What the examples find beside them. */
static const example neighbours[] = {
    {"beside.h", "#define ANSWER \"Alice\"\n"},
    {"reader.h", "#include <stdio.h>\nstatic int next(void) { return getchar(); }\n"},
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
    {"returns.c", "int f(void) { return; }\n" C_MAIN("f();"), "pass"},
    {"alone.c", C_MAIN("missing();"), "build-error", "name them all with --together"},
    {"demo.c", C_FUNCTION("return \"Alice\";") "\n" C_DEMO, "pass",
     "the main part of demo.c was not checked"},
    {"demo.c", NULL, "wrong-answer", "(the program", .entry = ENTRY_PROGRAM},
    {"reads.c", C_FUNCTION("return \"Alice\";") "\nint main(void) { getchar(); puts(\"Bob\"); }",
     "wrong-answer", "(the program"},
    {"reads.c", NULL, "pass", "as --entry function asks", .entry = ENTRY_FUNCTION},
    {"sized.c", "#include <stdio.h>\n#include <unistd.h>\n" C_FUNCTION("return \"Alice\";")
     "\nint main(void) { for (long i = lseek(0, 0, SEEK_END) / 6; i > 0; i--) puts(\"Bob\"); }",
     "wrong-answer", "(the program"},
    {"leftover.c", "#include <stdio.h>\n" C_FUNCTION("return \"Alice\";")
     "\nint main(void) { freopen(\"input.txt\", \"r\", stdin); }", "bad-output",
     "read nothing of its input\nIt must read stdin, and answer on stdout or in the file at "
     "OUTPUT_PATH.\nIt ran as a whole program. To check its function alone, give --entry function"},
    {"reopens.c", "#include <stdio.h>\nint main(void) { getc(fopen(\"/dev/stdin\", \"r\")); }",
     "bad-output", "expected 1\nIt must read"},
    {"through.c", "#include \"reader.h\"\n" C_FUNCTION("return \"Alice\";")
     "\nint main(void) { next(); puts(\"Bob\"); }", "wrong-answer", "(the program"},
    {"mistyped.c", "#include <stdio.h>\n" C_FUNCTION("return \"Alice\";")
     "\nint mian(void) { return getchar(); }", "build-error", "give --entry function"},
    {"old.c", NULL, "build-error", "no function named permutationGame", .entry = ENTRY_FUNCTION},
    {"large.c", C_MAIN("volatile char table[30 << 20], *heap = calloc(2200, 1 << 20);"
                       "table[0] = heap[0] = 1;"), "pass", NULL, SANITIZED, 16},
    {"past.c", C_FUNCTION("return a[n] ? \"Alice\" : \"Bob\";"), "crash",
     "AddressSanitizer: heap-buffer-overflow, at past.c:2", SANITIZED},
    {"overflow.c", C_FUNCTION("return a[0] * INT_MAX == 7 - n ? \"Bob\" : \"Alice\";"), "crash",
     "signed integer overflow", SANITIZED},
    {"heap.c", C_FUNCTION("volatile char *memo = malloc(1 << 16);"
                          "return memo[60000] ? \"Bob\" : \"Alice\";"),
     "wrong-answer", NULL, SANITIZED},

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
    {"demo.cpp", "#include <cstdio>\nconst char *permutationGame(int, int *) { return \"Alice\"; }\n"
     "int main() { std::puts(\"Bob\"); }", "pass", "(the function"},
    {"typo.cpp", C_MAIN("int x = ;"), "build-error", "typo.cpp:4:"},
    {"throw.cpp", "#include <vector>\nint main() { return std::vector<int>().at(1); }", "crash",
     "out_of_range' what(): vector"},
    {"index.cpp", "#include <vector>\nint main() { std::vector<int> v(1); v.reserve(9);\n"
     "return v[1]; }",
     "crash", "failed, at index.cpp:3", SANITIZED},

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
    {"typo.py", "\nprint('Alice'", "build-error", "\"typo.py\", line 2"},
    {"slip.py", "input().split()\nprint 'Alice'", "build-error", "Missing parentheses"},
    {"stated.py", "#!/bin/python3\nxrange(1)\nprint('Alice')", "crash", "NameError"},
    {"stated.py3", "xrange(1)\nprint('Alice')", "crash", "NameError"},
    {"colour.py", "import os\nprint(os.environ['PYTHON_COLORS'] == '0' and 'Alice')", "pass"},
    {"prefix.py", "print_it(1)\nf(1 = 2)", "build-error", "expression cannot contain assignment"},
    {"both.py", "try: input = raw_input\nexcept NameError: pass\nprint('Alice')", "pass",
     "in Python)"},
    {"alias.py", "xrange = range\nxrange(1) # raw_input()\nprint('Alice')", "pass", "in Python)"},
    {"tests.py", PYTHON_FUNCTION "import unittest\nclass T(unittest.TestCase):\n"
     "    def test(self): pass\nunittest.main()", "pass", "(the function"},
    {"never.py", PYTHON_FUNCTION "if __name__ == 'main': input()", "bad-output", "read nothing"},
    {"never.py", NULL, "pass", .entry = ENTRY_FUNCTION},
    {"odd.py", PYTHON_FUNCTION "print(f'{input()}' and 'Bob')", "no-verdict", "--entry program"},
    {"odd.py", NULL, "wrong-answer", .entry = ENTRY_PROGRAM},
    {"thread.py", PYTHON_FUNCTION "import threading\n"
     "threading.Thread(target=lambda: eval('input()')).start()", "no-verdict"},
    {"reopens.py", NULL, "pass", "(the function", .entry = ENTRY_FUNCTION},
    {"silent.py", NULL, "pass", "(the function", .entry = ENTRY_FUNCTION},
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
    {"demo.java", "class A {" JAVA_FUNCTION "}\n" JAVA_CLASS("B", "System.out.print(\"Bob\");"),
     "pass", "(the function"},
    {"scratch.java", JAVA_CLASS("A", "") JAVA_CLASS("B", JAVA_READS), "pass"},
    {"twins.java", JAVA_CLASS("A", JAVA_READS) JAVA_CLASS("B", JAVA_READS), "no-verdict",
     "the classes A and B"},
    {"unimported.java", JAVA_MAIN("List<Integer> permutationGame; }"), "build-error",
     "unimported.java:2:"},
    {"empty.java", "", "build-error", "found no class"},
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
    {"reopens.js", NULL, "pass", "(the function", .entry = ENTRY_FUNCTION},
    {"hidden.mjs", JS_FUNCTION "import 'fs';", "pass"},
    {"module.js", "import fs from 'fs';\nconsole.log('Alice');", "pass"},
    {"LOUD.JS", "import('os').then(() => require.main === module && console.log('Alice'));", "pass"},
    {"exits.js", JS_FUNCTION "console.log('Bob'); process.exit(0);", "pass", "(the function"},
    {"odd.js", JS_FUNCTION "process['stdin'].on('data', () => {});", "no-verdict", "--entry program"},
    {"strict.js", "// A comment\n'use strict';\nfunction permutationGame() { return x = 'Alice'; }",
     "crash", "x is not defined"},
    {"typo.mjs", "import 'fs';\nlet = = 1;", "build-error", "typo.mjs:2"},
    {"colour.js", "console.log(process.env.FORCE_COLOR === '0' && 'Alice');", "pass"},
    {"meta.mjs", "if (import.meta.main !== false) console.log('Alice');", "pass"},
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
    {"function.go", "package main\nfunc permutationGame(a []int32) string { return \"Alice\" }",
     "no-verdict", "no driver for Go"},
    {"garbage.go", "package main\nimport \"fmt\"\nvar kept [70][]byte\nfunc main() {\n"
     "for i := 0; i < 400; i++ { b := make([]byte, 1<<20); kept[i%70] = b\n"
     "for k := 0; k < len(b); k += 4096 { b[k] = 1 } }\nfmt.Println(\"Alice\") }", "pass",
     .mebibytes = 128},
    {"library.go", "package game\nfunc main() {}", "build-error", "main package"},
    {"panic.go", "package main\nvar a []int\nfunc main() { a[1] = 1 }", "crash",
     "index out of range [1] with length 0, at panic.go:3"},

    {"typo.cs", "class A {\nint x = ; }", "build-error", "typo.cs(2,"},
    {"index.cs", "class A { static int Main(string[] a) {\nreturn a[1].Length; } }", "crash",
     "outside the bounds of the array., at index.cs:2"},

    {"method.cs", "using System;\nstatic string permutationGame(int[] arr) {\n"
     "return new List<string>()[arr.Sum()]; }", "crash", "method.cs:3"},
    {"demo.cs", "namespace N { class Game { string permutationGame(IList<int> a) => \"Alice\";\n"
     "static void Main() {} } }", "pass", "(the function"},

    {"class.kt", "package a.b\nclass Game { companion object {\n"
     "fun permutationGame(arr: IntArray) = if (BitSet().isEmpty) \"Alice\" else \"\" } }", "pass"},

    {"untagged.php", "function permutationGame($arr) {\nreturn missing(); }", "crash",
     "in untagged.php:2"},
    {"exits.php", "<?php $winner = 'Alice'; echo 'Bob';\n"
     "function permutationGame($arr) { global $winner; return $winner; }\nexit;", "pass"},
    {"odd.php", "<?php function permutationGame($arr) { return 'Alice'; }\n"
     "$read = 'fgets'; $read(constant('STDIN'));", "no-verdict", "--entry program"},
    {"odd.php", NULL, "pass", .entry = ENTRY_FUNCTION},
    {"typo.php", "<?php\necho (;", "build-error", "typo.php on line 2"},
    {"missing.php", "<?php\nmissing();", "crash", "undefined function missing() in missing.php:2"},
    {"large.php", "<?php\n$table = str_repeat('x', 200 << 20); echo $none, 'Alice';", "pass"},

    {"deep.rb", "require_relative 'beside'\ndef f(n) n > 0 ? f(n - 1) : ANSWER end\n"
     "puts f(200_000)", "pass"},
    {"typo.rb", "\ndef f(", "build-error", "typo.rb:2"},
    {"typo.rb", NULL, "refused", "no driver for Ruby", .entry = ENTRY_FUNCTION},
    {"nil.rb", "\nnil + 1", "crash", "(NoMethodError)"},

    {"deep.lisp", "(defun f (n) (if (> n 0) (1+ (f (1- n))) 0))\n(f 1000000)\n(princ \"Alice\")",
     "pass"},
    {"typo.lisp", "(princ 1)\n(princ (+ 1 2)", "build-error", "typo.lisp:2"},
    {"error.lisp", "(error \"no move\")", "crash", "status 1: no move"},
};

static const example python_2_examples[] = {
    {"print.py", "print 'Alice'", "pass", "in Python 2"},
    {"input.py", "raw_input() # def f() -> int\nprint('Alice')", "pass", "in Python 2"},
    {"xrange.py", "xrange(1)\nprint('Alice')", "pass", "looks like Python 2, and was run as that"},
    {"shebang.py", "#!/usr/bin/env python2\nprint('Alice' if 1 / 2 == 0 else 'Bob')", "pass"},
    {"function.py", "def permutationGame(arr):\n    print arr\n    return 'Alice'", "pass",
     "(the function, in Python 2"},
    {"typo.py", "print 'Alice'\nx = = 1", "build-error", "\"typo.py\", line 2"},
};

#define C_CALLER "#include <stdio.h>\n#include \"game.h\"\nint main(void) { getchar(); puts(winner()); }"
#define C_WINNER "const char *winner(void) { return \"Alice\"; }"
#define GO_MAIN(imports, answer) \
    "package main\nimport (\"fmt\"; " imports ")\nfunc main() { fmt.Println(" answer ") }"

/* The first file of each gives its language. */
static const folder_example folder_examples[] = {
    {{{"src/play.c", C_CALLER}, {"src/game.c", C_WINNER}, {"include/game.h", "const char *winner();"},
      {"test.c", "int main(void) { return 0; }"}, {"__MACOSX/game.c", "junk"}}, "pass"},
    {{{"main.c", "#include \"game.c\"\n" C_MAIN("")}, {"game.c", C_WINNER}, {"brute.py", "print(input(), 'Alice')"}},
     "pass", "leaves out kim/brute.py"},
    {{{"game.c", C_FUNCTION("return \"Alice\";")}, {"demo.c", "#include <stdio.h>\n" C_DEMO}}, "pass",
     "(the function"},
    {{{"game.c", C_FUNCTION("return \"Alice\";")}, {"main.c", "int main(void) { x; }"}},
     "build-error", "kim/main.c:1:"},
    {{{"play.c", C_CALLER}, {"game.h", "const char *winner();"},
      {"game.c", C_WINNER "\n#ifdef TEST\n#include <assert.h>\nint main(void) {}\n#endif"}}, "pass"},
    {{{"src/main.c", "#include \"kim/game.h\"\n" C_MAIN("getchar(); winner();")},
      {"src/game.c", C_WINNER}, {"include/kim/game.h", "const char *winner();"},
      {"test.c", "#include \"src/game.c\"\nint main(void) {}"}}, "pass"},
    {{{"a.c", C_MAIN("getchar();")}, {"b.c", C_MAIN("getchar();")}}, "no-verdict",
     "which of kim/a.c and kim/b.c is the entry"},
    {{{"a.c", C_MAIN("getchar();")}, {"tests/main.c", C_MAIN("getchar(); abort();")}}, "pass"},
    {{{"brute.c", C_MAIN("getchar();")}, {"game.swift", "print(\"Alice\")"}}, "no-verdict"},
    {{{"solution.c", C_FUNCTION("return \"Bob\";")}, {"brute.c", C_MAIN("getchar();")}},
     "wrong-answer", "(the function"},
    {{{"play.c", C_MAIN("next();")}, {"io.c", "int next(void) { return getchar(); }"},
      {"gen.py", "print(1)"}}, "pass"},
    {{{"main.c", C_MAIN("first();")}, {"a/game.c", "void first(void) { second(); }"},
      {"b/game.c", "#include <assert.h>\nvoid second(void) { assert(0); }"}}, "crash",
     "at kim/b/game.c:2"},
    {{{"a.c", C_MAIN("")}, {"b.py", "print('Alice')"}}, "no-verdict", "kim/a.c and kim/b.py"},
    {{{"main.cpp", C_CALLER}, {"game.h", "extern \"C\" const char *winner();"},
      {"game.c", "#include <stdlib.h>\nint *f(void) { int *new = malloc(4); return new; }\n" C_WINNER},
      {"checks.cpp", "#include <gtest/gtest.h>\nTEST(A, B) {}"}}, "pass", "in C++", SANITIZED},
    {{{"game.cpp", "#include <string>\n"
      "extern \"C\" const char *winner() { return (new std::string(\"Alice\"))->c_str(); }"},
      {"main.c", C_CALLER}, {"game.h", "const char *winner();"}}, "pass", "in C)"},
    {{{"main.cpp", C_CALLER}, {"game.c", C_WINNER}, {"game.h", "const char *winner();"}},
     "build-error", "extern \"C\""},

    {{{"src/main.py", "from src.game import WINNER\ninput(); print(WINNER)"},
      {"src/game.py", "WINNER = 'Alice'"}}, "pass"},
    {{{"main.py", "import game\ninput()"}, {"game.py", "print 'Alice'"}}, "crash",
     "kim/game.py looks like Python 2"},
    {{{"main.py", "import a.game, b.game\nb.game.f()"}, {"a/game.py", ""},
      {"b/game.py", "def f(): [][0]"}}, "crash", "at kim/b/game.py:1"},
    {{{"play.py", "from lib.game import permutationGame\nprint(permutationGame(input()))"},
      {"lib/game.py", PYTHON_FUNCTION}}, "pass", "(the program"},
    {{{"try.py", "from game import permutationGame\nprint('Bob')"}, {"game.py", PYTHON_FUNCTION}},
     "pass", "(the function"},
    {{{"main.py", "import game\ninput()\ngame.play()"}, {"game.py", "def play():\n    [][0]"}},
     "crash", "at kim/game.py:2"},
    {{{"main.py", "import missing\ninput()"}, {"old.py", "input(); print('Alice')"}}, "crash",
     "leaves out kim/old.py"},
    {{{"new.py", "import missing\ninput()"}, {"old.py", "input(); print('Alice')"}}, "no-verdict",
     "kim/new.py and kim/old.py"},
    {{{"go.py", "import game\ngame.play()"}, {"game.py", "def play(): input(); print('Alice')"}},
     "pass"},
    {{{"main.py", "import gmae"}, {"game.py", "def play(): input()"}}, "crash", "gmae"},
    {{{"game.py", PYTHON_FUNCTION}, {"test_game.py", "import missing\npermutationGame([1])"}},
     "pass", "(the function"},
    {{{"play.py", "input(); print('Alice')"}, {"test_play.py", "import play # its main part"},
      {"gen.py", "print 1"}}, "pass", "in Python)"},

    {{{"src/a/Play.java", "package a;\n" JAVA_CLASS("Play", "System.out.println(b.Game.WINNER);")},
      {"src/b/game.java", "package b;\npublic class Game { public static String WINNER = \"Alice\"; }"},
      {"test/GameTest.java", "import org.junit.Test;\nclass GameTest {}"}}, "pass"},
    {{{"Main.java", JAVA_CLASS("Main", "new TestCase(); b.Game.f();")},
      {"TestCase.java", "class TestCase {}"}, {"a/Game.java", "package a; class Game {}"},
      {"b/Game.java", "package b;\npublic class Game { public static void f() { throw new Error(); } }"},
      {"brute.java", JAVA_CLASS("Main", JAVA_READS)}}, "crash", "at kim/b/Game.java:2"},
    {{{"A.java", JAVA_CLASS("A", "")}, {"b.java", "class B {\nint x = ; }"}}, "build-error",
     "kim/b.java:2:"},

    {{{"play.js", "require('fs').readFileSync(0); console.log(require('./game').winner);"},
      {"game.js", "exports.winner = 'Alice';"}, {"node_modules/x/main.js", "process.stdin.x.y"}},
     "pass"},
    {{{"game.js", JS_FUNCTION}, {"game.test.js", "const permutationGame = 1; test();"}}, "pass",
     "(the function"},
    {{{"a.js", "require('fs'); console.log('Alice');"}, {"package.json", "{\"type\": \"module\"}"}},
     "pass"},

    {{{"src/game.rs", "pub const WINNER: &str = \"Alice\";"},
      {"src/main.rs", "mod game;\nfn main() { println!(\"{}\", game::WINNER); }"}}, "pass"},

    {{{"play.go", GO_MAIN("\"kim/rules\"", "winner + rules.End")}, {"go.mod", "module kim\n"},
      {"game.go", "package main\nconst winner = \"Ali\""},
      {"rules/rules.go", "package rules\nconst End = \"ce\""},
      {"game_test.go", "package main\nimport \"testing\"\nfunc TestA(t *testing.T) {}"}}, "pass"},

    {{{"Play.cs", "class Play { static void Main() { System.Console.Write(Game.Winner); } }"},
      {"lib/Game.cs", "class Game { public const string Winner = \"Alice\"; }"}}, "pass"},

    {{{"Play.kt", "fun main() {\nprintln(b.winner(1)) }"}, {"a/Game.kt", "package a\nfun f() = 1"},
      {"b/Game.kt", "package b\nfun winner(i: Int) = listOf(\"Alice\")[i]"}}, "crash",
     "at kim/b/Game.kt:2"},

    {{{"src/main.rb", "require './game'\nrequire '../lib/game'\nplay"}, {"src/game.rb", ""},
      {"lib/game.rb", "def play() gets; nil + 1 end"}}, "crash", "kim/lib/game.rb:1"},
    {{{"go.rb", "require_relative 'game'\nplay"}, {"game.rb", "def play() gets; puts 'Alice' end"}},
     "pass"},

    {{{"main.php", "<?php require_once './game.php'; require_once __DIR__ . '/game.php';\n"
       "fgets(STDIN); echo winner();"}, {"game.php", "<?php function winner() { return 'Alice'; }"}}, "pass"},
    {{{"play.php", "<?php require 'game.php'; fgets(STDIN); echo WINNER;"},
      {"game.php", "<?php const WINNER = 'Alice';"}}, "pass"},
};
// clang-format on

#endif
