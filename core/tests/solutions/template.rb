#!/bin/ruby
# The judge's template: a search over arrays, with a hash as its memo.

def permutationGame(arr)
  wins = Hash.new do |memo, list|
    memo[list] = list != list.sort && list.any? { |gone| !memo[list - [gone]] }
  end
  wins[arr] ? "Alice" : "Bob"
end

File.open(ENV['OUTPUT_PATH'], 'w') do |output|
  gets.to_i.times do
    gets
    output.puts permutationGame(gets.split.map(&:to_i))
  end
end
