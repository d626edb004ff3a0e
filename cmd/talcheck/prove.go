package main

type proveCommands struct{}
