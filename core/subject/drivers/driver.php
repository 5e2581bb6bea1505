<?php

// Usage: driver.php MODE FILE. The main part for permutationGame($arr). driver.py has the modes.

namespace Permgame;

const NO_VERDICT_STATUS = 86;

function giveUp(string $reason): void
{
    fwrite(STDERR, "\npermgame: $reason\n");
    exit(NO_VERDICT_STATUS);
}

function answer(string $input, string $outputPath): void
{
    $names = preg_grep('/(^|\\\\)permutationgame$/', get_defined_functions()['user']);
    if (count($names) !== 1) {
        giveUp('expected one function permutationGame, outside any class');
    }
    $function = reset($names);
    $numbers = array_map('intval', preg_split('/\s+/', trim($input)));
    $answers = '';
    for ($left = $numbers[0], $at = 1; $left > 0; $left--, $at += $numbers[$at] + 1) {
        $entries = array_slice($numbers, $at + 1, $numbers[$at]);
        $answers .= $function($entries) . "\n";
    }
    file_put_contents($outputPath, $answers);
}

// The answers come at shutdown, because the file may end with `exit`.
function prepare(bool $alone): void
{
    $outputPath = getenv('OUTPUT_PATH') ?: 'php://stdout';
    putenv('OUTPUT_PATH=/dev/null');
    $cases = fopen('php://fd/0', 'r');
    $input = $alone ? stream_get_contents($cases) : '';
    $lastRead = fstat($cases)['atime'];
    register_shutdown_function(function () use ($alone, $cases, $input, $lastRead, $outputPath): void {
        if ($alone) {
            answer($input, $outputPath);
            exit(0);
        }
        if (fstat($cases)['atime'] !== $lastRead) {
            giveUp('it reads its input in a way that we do not know; give --entry program');
        }
        answer(stream_get_contents($cases), $outputPath);
    });
}

prepare($argv[1] === 'function-alone');
$argv = [$argv[2]];
$argc = 1;
require $argv[0];
