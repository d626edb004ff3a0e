package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// Complete prints a script that makes a shell complete the program's commands and flags.
func Complete(parsed *kong.Context, shell string) (err error) {
	switch root := parsed.Model.Node; shell {
	case "bash":
		_, err = fmt.Fprint(parsed.Stdout, bashCompletion(root))
	case "zsh":
		_, err = fmt.Fprint(parsed.Stdout, "autoload -U +X bashcompinit && bashcompinit\n", bashCompletion(root))
	case "fish":
		_, err = fmt.Fprint(parsed.Stdout, fishCompletion(root))
	default:
		err = fmt.Errorf("the shell must be bash, zsh or fish, and not %q", shell)
	}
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
	return fmt.Sprintf(`_%s() {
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
complete -o default -o plusdirs -F _%[1]s %[1]s
`, root.Name, strings.Join(flagNames(root), " "), &cases, strings.Join(names, " "))
}

func fishCompletion(root *kong.Node) string {
	var script strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	addFlags := func(command *kong.Node, condition string) {
		for _, flag := range command.Flags {
			if !flag.Hidden {
				fmt.Fprintf(&script, "complete -c %s%s -l %s -d '%s'\n", root.Name, condition, flag.Name, quote(flag.Help))
			}
		}
	}
	addFlags(root, "")
	for _, command := range root.Children {
		fmt.Fprintf(&script, "complete -c %s -n __fish_use_subcommand -a %s -d '%s'\n", root.Name, command.Name, quote(command.Help))
		addFlags(command, " -n '__fish_seen_subcommand_from "+command.Name+"'")
	}
	return script.String()
}
