// Shows whether the toolchain works at all, before a file of the user is blamed.
package main

func main() {}
