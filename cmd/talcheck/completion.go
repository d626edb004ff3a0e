package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run(s *session, parsed *kong.Context) error {
	root := parsed.Model.Node
	script := bashCompletion(root)
	switch c.Shell {
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + script
	case "fish":
		script = fishCompletion(root)
	}
	_, err := io.WriteString(s.stdout, script)
	return err
}

func flagNames(command *kong.Node) (names []string) {
	for _, flag := range command.Flags {
		if !flag.Hidden {
			names = append(names, "--"+flag.Name)
		}
	}
	return names
}

func bashCompletion(root *kong.Node) string {
	var names []string
	var cases strings.Builder
	for _, command := range root.Children {
		names = append(names, command.Name)
		fmt.Fprintf(&cases, "\t\t%s) flags+=' %s' ;;\n", command.Name, strings.Join(flagNames(command), " "))
	}
	return fmt.Sprintf(`_talcheck() {
	local word=${COMP_WORDS[COMP_CWORD]} flags='%s'
	case ${COMP_WORDS[1]} in
%s	esac
	COMPREPLY=()
	if [[ $word == -* ]]; then
		COMPREPLY=($(compgen -W "$flags" -- "$word"))
	elif ((COMP_CWORD == 1)); then
		COMPREPLY=($(compgen -W '%s' -- "$word"))
	fi
}
complete -o default -o plusdirs -F _talcheck talcheck
`, strings.Join(flagNames(root), " "), &cases, strings.Join(names, " "))
}

func fishCompletion(root *kong.Node) string {
	var script strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	addFlags := func(command *kong.Node, condition string) {
		for _, flag := range command.Flags {
			if !flag.Hidden {
				fmt.Fprintf(&script, "complete -c talcheck%s -l %s -d '%s'\n", condition, flag.Name, quote(flag.Help))
			}
		}
	}
	addFlags(root, "")
	for _, command := range root.Children {
		fmt.Fprintf(&script, "complete -c talcheck -n __fish_use_subcommand -a %s -d '%s'\n", command.Name, quote(command.Help))
		addFlags(command, " -n '__fish_seen_subcommand_from "+command.Name+"'")
	}
	return script.String()
}
