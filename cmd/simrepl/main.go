// Simrepl is a Lua sandbox for three first-year simulations: Birds, Ricks and
// Asteroids. Run "simrepl --help" for its usage.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/grade/cases"
	"simrepl/cmd/simrepl/internal/grade/check"
	"simrepl/scripts"
)

func main() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGQUIT) // left alone, Ctrl-\ prints a Go trace
	os.Exit(run(cli.Env{
		Args: os.Args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Getenv: os.Getenv, Interrupts: interrupts, Games: scripts.BuiltinGames(),
	}))
}

// commands lists the subcommands, in the order of --help.
func commands(games scripts.Games) []*cli.Command {
	var list []*cli.Command
	for _, game := range games {
		list = append(list, gameCommand(game))
	}
	return append(list, demoCommand(), check.Command(), cases.Command())
}

// run is the whole program. It returns the exit code.
func run(env cli.Env) int {
	var limits cli.Limits
	var options scriptOptions
	flags := cli.NewFlags()
	flags.SetInterspersed(false)
	options.declare(flags)
	limits.Declare(flags)
	err := cli.Parse(flags, env.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return runHelp(env, "")
	}
	if err != nil {
		return cli.Fail(env, "", misplacedFlag(env.Games, env.Args[1:], err))
	}
	args := flags.Args()
	var name string
	if flags.ArgsLenAtDash() < 0 {
		name = flags.Arg(0)
	}
	command := findCommand(env.Games, name)
	switch {
	case name == "help":
		return runHelp(env, flags.Arg(1))
	case command == nil:
		return cli.Run(env, "", limits, func(h *cli.Host) error { return options.run(h, args) })
	case options.first != nil || options.version:
		return cli.Fail(env, name, cli.Usagef("-e, -l and -v go with a script, not with %s", name))
	case options.interactive:
		return command.Run(env, limits, append([]string{"-i"}, args[1:]...))
	}
	return command.Run(env, limits, args[1:])
}

func runHelp(env cli.Env, topic string) int {
	if command := findCommand(env.Games, topic); command != nil {
		return command.Run(env, cli.Limits{}, []string{"--help"})
	}
	if topic != "" && topic != "help" && topic[0] != '-' {
		return cli.Fail(env, "", cli.Usagef("there is no command %q%s", topic, commandHint(topic, env.Games)))
	}
	fmt.Fprint(env.Stdout, help(env.Games))
	return 0
}

func findCommand(games scripts.Games, name string) *cli.Command {
	for _, command := range commands(games) {
		if command.Name == name {
			return command
		}
	}
	return nil
}

// misplacedFlag improves the error for a command's own flag that came before its name.
func misplacedFlag(games scripts.Games, args []string, err error) error {
	for i, arg := range args {
		if i > 0 && findCommand(games, arg) != nil {
			return fmt.Errorf("%w; only the limits may come before %q", err, arg)
		}
	}
	return err
}

func help(games scripts.Games) string {
	var list cli.Glossary
	for _, command := range commands(games) {
		list.Add(command.Name, command.Summary)
	}
	flags := cli.NewFlags()
	new(scriptOptions).declare(flags)
	return `Usage: simrepl                          open the prompt, with a sample world
       simrepl [FLAGS] SCRIPT|- [ARGS]  run a Lua script; so does piped input
       simrepl COMMAND [ARGS]           see simrepl COMMAND --help

Run, change, rewind and explain three first-year simulations, in sandboxed Lua.

Commands:
` + list.String() + `
Flags, as lua has them (-- ends them):
` + cli.FlagHelp(flags) + "\n" + cli.LimitHelp() + `
Examples:
  simrepl demo tour
  simrepl birds birds.txt pigs.txt --set gravity=0.1
  simrepl --timeout 5s student.lua

Exit codes: 0 success; 1 an error in a script or file, or a failed check;
2 a wrong command line; 3 a limit; 130 Ctrl-C.
`
}
