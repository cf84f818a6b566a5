package luabind

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

var errInputEnded = errors.New("the input ended")

func ask(c call) lua.LValue {
	if c.running != nil {
		c.check(c.running.Flush())
	}
	answer, err := c.options.Ask(c.text(0))
	unanswered := errors.Is(err, errInputEnded) || err == nil && answer == ""
	if unanswered && c.arg(1) != lua.LNil {
		return c.arg(1) // the user did not name it, so it is not made readable
	}
	c.check(err)
	if answer != "" && c.options.Files != nil {
		c.options.Files.Grant(answer)
	}
	return lua.LString(answer)
}

// AskLine prints a prompt and returns the next line of input, trimmed. With
// echo it prints the answer too, as a terminal would have.
func AskLine(in *bufio.Reader, out io.Writer, prompt string, echo bool) (string, error) {
	const longest = 64 << 10
	_, err := io.WriteString(out, prompt)
	if err := cmp.Or(err, flush(out)); err != nil {
		return "", err
	}
	var line []byte
	for {
		part, unfinished, err := in.ReadLine()
		ended := errors.Is(err, io.EOF)
		if ended && line == nil {
			fmt.Fprintln(out)
			return "", fmt.Errorf("%w before an answer to %q", errInputEnded, strings.TrimSpace(prompt))
		}
		if err != nil && !ended {
			return "", err
		}
		line = append(line, part...)
		if len(line) > longest {
			return "", fmt.Errorf("the answer to %q is over the limit of 64 KiB", strings.TrimSpace(prompt))
		}
		if !unfinished {
			break
		}
	}
	answer := strings.TrimSpace(strings.TrimPrefix(string(line), "\ufeff"))
	if echo {
		fmt.Fprintln(out, answer)
	}
	return answer, nil
}
