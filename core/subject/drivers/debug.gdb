# Every run of the program reads the input. A shell expands the name.
set args < "$PERMGAME_INPUT"
