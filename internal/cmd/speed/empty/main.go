// Empty does nothing, as fast as a Go program can.
package main

func main() {}
