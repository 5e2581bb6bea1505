# Every run of the program reads the input. A shell expands the name.
set args < "$PERMGAME_INPUT"

# For each kind of solution, a command that runs to the start of the user's code.
define start-program
  start
end

define start-function
  tbreak permutationGame
  run
end

define start-plugin
  start
  tbreak *permgame_plugin.solve
  continue
  next
end
