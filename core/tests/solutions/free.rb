# Free style: a search over patterns, with one memo for all cases.
WINS = Hash.new do |memo, pattern|
  memo[pattern] = pattern != pattern.sort &&
                  pattern.any? { |gone| !memo[(pattern - [gone]).map { |x| x > gone ? x - 1 : x }] }
end

$stdin.readlines.drop(1).each_slice(2) do |_, line|
  puts WINS[line.split.map(&:to_i)] ? "Alice" : "Bob"
end
