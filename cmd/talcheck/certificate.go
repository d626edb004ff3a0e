package main

type certificateCommands struct{}
