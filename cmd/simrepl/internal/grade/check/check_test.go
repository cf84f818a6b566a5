package check

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	encoding "golang.org/x/text/encoding/unicode"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/testenv"
)

const (
	someBirds = "Hawk|100|500|20|9|4\nWren|900|100|10|-5|6\n"
	somePigs  = "Noel|400|640|30\nOtis|700|350|30\nPia|100|100|25\n"
	prompts   = "Enter the name of the birds file ==> birds.txt\nEnter the name of the pigs file ==> pigs.txt\n\n"
	traceback = "Traceback (most recent call last):\n  File \"hw7.py\", line 9, in <module>\n" +
		"    pigs[i]\nIndexError: list index out of range\n"
)

func TestCourseOutputs(t *testing.T) {
	course := func(folder, game, first, second string, n int) (*homework, string) {
		dir := testenv.Shared(t, "course/"+folder)
		output, _ := os.ReadFile(filepath.Join(dir, fmt.Sprintf("out%d.txt", n)))
		files := []string{fmt.Sprintf(first, n), fmt.Sprintf(second, n)}
		return &homework{TB: t, dir: dir, game: builtin(game), files: files}, string(output)
	}
	for n := 1; n <= 5; n++ {
		h, output := course("ricks", "ricks", "board%d.txt", "rick%d.txt", n)
		h.expect(output, Match, "")
	}
	h, output := course("ricks-faulty", "ricks", "board%d.txt", "rick%d.txt", 4)
	if r := h.expect(output, Result, "clash_on_same_board"); r.Difference.Line != 27 || r.CutOff {
		t.Errorf("got %+v", r)
	}
	h.expect(edited(t, output, "(230,575)", "(230,576)"), Result, "")
	for _, n := range []int{1, 2, 4} {
		h, output := course("birds-2014", "birds", "birds%d.txt", "pigs%d.txt", n)
		h.expect(output, Layout, "") // its first start lacks a decimal
		h, output = course("birds-2016-spring", "birds", "birds%d.txt", "pigs%d.txt", n)
		h.expect(output, Wording, "")
	}
}

func TestSavedForms(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	utf16 := encoding.UTF16(encoding.LittleEndian, encoding.UseBOM).NewEncoder()
	for name, save := range map[string]func(string) string{
		"prompts": func(s string) string { return prompts + s },
		"answers twice": func(s string) string {
			return "Bird file: my birds.txt\nmy birds.txt\nPig file: p\np\n" + s
		},
		"piped answers":     func(s string) string { return "Enter the birds file ==> Enter the pigs file ==> " + s },
		"CRLF and BOM":      func(s string) string { return "\ufeff" + strings.ReplaceAll(prompts+s, "\n", "\r\n") },
		"no final newline":  func(s string) string { return strings.TrimSuffix(s, "\n") },
		"final blank lines": func(s string) string { return s + "\n\n" },
		"UTF-16": func(s string) string {
			saved, _ := utf16.String(strings.ReplaceAll(s, "\n", "\r\n"))
			return saved
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := &homework{TB: t, dir: h.dir, game: h.game, files: h.files}
			h.expect(save(h.output("handout")), Match, "")
			h.expect(save(h.output("course")), Match, "")
			h.expect(save(h.output("", "halves_dy_too")), Result, "halves_dy_too")
		})
	}
}

func TestAGivenWordingIsRequired(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	r := h.check(h.output("course"), "--wording", "handout")
	if r.Verdict != Wording || r.Difference.Why != "the words differ" {
		t.Errorf("got %+v", r)
	}
}

// TestOtherStyles rewrites a right output and a wrong one, whose diagnosis must stay the same.
func TestOtherStyles(t *testing.T) {
	for _, c := range []struct {
		game, from, to string
		verdict        Verdict
		why            string
	}{
		{"birds", `,`, `, `, Layout, "the spacing differs"},
		{"birds", `\n`, " \n", Layout, "spaces at the end"},
		{"birds", `\nTime`, "\n\nTime", Layout, "blank line is extra"},
		{"birds", `Time|Hawk`, `\U`, Layout, "letter case"},
		{"birds", `\.0\b`, ``, Layout, "numbers are printed"},
		{"birds", `(\.\d)`, `${1}0`, Layout, "numbers are printed"},
		{"birds", `(Time \d+):`, `$1 -`, Layout, "punctuation"},
		{"birds", `\.\.\.\.\n`, ``, Layout, "expected line is missing"},
		{"birds", `Hawk`, "\x1b[1;31mHawk\x1b[0m", Layout, "punctuation"},
		{"birds", `pops`, `smashes`, Wording, "words differ"},
		{"birds", `Time (\d+):`, `At time $1,`, Wording, "words differ"},
		{"birds", `Time (\d+):`, `[$1]`, Wording, "words differ"},
		{"birds", `(\w+) at (\S+) pops (\w+)`, `$3 is popped by $1 at $2`, Wording, "words differ"},
		{"birds", `\nTime \d+: \w+ at \S+ has \(dx`, ` and has (dx`, Wording, "words differ"},
		{"birds", `Time.* has \(dx.*\n`, ``, Wording, ""},
		{"birds", `(?m)^(Time.*\n)`,
			"${1}DEBUG time 3 Hawk pop Noel 1 2\nx is 7\nTime 2: Hawk at (1,2)\n['Noel', 4, 5]\ndx 1 dy 2\n",
			Wording, "debugging"},
		{"ricks", `\t`, `    `, Layout, "tab"},
		{"ricks", `garage`, `Garage`, Layout, "letter case"},
		{"ricks", `\((-?\d+),(-?\d+)\)`, `($1.0,$2.0)`, Layout, "numbers are printed"},
		{"ricks", `\tPast.*\n`, ``, Wording, "missing"},
		{"ricks", `universe at location (\S+)`, `board at $1`, Wording, "words differ"},
		{"ricks", `crashed into object`, `ran into a rock`, Wording, "words differ"},
		{"ricks", `(?m)^(Time [1-9])`, "Rick of garage is in garage board at (1,2) with speed (3.0,4.0)\n$1",
			Wording, "debugging"},
		{"asteroids", `collides with`, `hits`, Wording, "words differ"},
		{"asteroids", `collision\n`, "collisions\n", Wording, "words differ"},
	} {
		t.Run(c.game+" "+c.from, func(t *testing.T) {
			h := newHomework(t, c.game)
			if c.game == "birds" {
				h = newHomework(t, c.game, someBirds, somePigs)
			}
			restyle := func(text string) string {
				if c.to == `\U` {
					return regexp.MustCompile(c.from).ReplaceAllStringFunc(text, strings.ToUpper)
				}
				return regexp.MustCompile(c.from).ReplaceAllString(text, c.to)
			}
			r := h.expect(restyle(h.output("")), c.verdict, "")
			if r.Difference == nil || !strings.Contains(r.Difference.Why, c.why) {
				t.Errorf("got %+v, want %q", r.Difference, c.why)
			}
			wrong := map[string]string{"birds": "halves_dy_too", "ricks": "crash_halves_dy_too",
				"asteroids": "center_of_box"}[c.game]
			h.expect(restyle(h.output("", wrong)), Result, wrong)
		})
	}
}

func TestRounding(t *testing.T) {
	h := newHomework(t, "birds", "Hawk|100|500|20|6.5|7\n", "Noel|300|720|30\n")
	right := h.output("")
	h.expect(edited(t, right, "(3.2,", "(3.25,"), Layout, "")
	h.expect(edited(t, right, "(3.2,", "(3.3,"), Layout, "") // Python 2's round
	h.expect(edited(t, right, "(3.2,", "(3.1,"), Result, "")
	h.expect(edited(t, right, "(3.2,7.0", "(3.2,7.1"), Result, "")
	h.expect(regexp.MustCompile(`\.\d`).ReplaceAllString(h.output("",
		"clock_ahead"), ""), Result, "clock_ahead pigs_before_move")

	// A whole number may be a wrong result, even though the right one truncates to it.
	r := h.expect(edited(t, h.output("", "integer_halving"), ".0", ""), Result, "integer_halving truncated_halving")
	if !strings.HasSuffix(*r.Difference.Got, "(3,7)") {
		t.Errorf("got %q", *r.Difference.Got)
	}
}

func TestAWholeNumberInTheRosterMayBeAWrongResult(t *testing.T) {
	h := newHomework(t, "ricks", "attic|2|420|730|attic|attic|attic|attic\n", "attic|500|500|5|36.5|20\n")
	wholes := regexp.MustCompile(`\.\d`).ReplaceAllString(h.output("", "whole_speeds"), "")
	h.expect(wholes, Result, "whole_speeds")
}

func TestDetailsOfAnUnsureEventAreResults(t *testing.T) {
	h := newHomework(t, "ricks")
	restyled := regexp.MustCompile(`Time ([1-9]\d*):`).ReplaceAllString(h.output(""), "[$1]")
	h.expect(restyled, Wording, "")
	h.expect(strings.Replace(restyled, "(0,725)", "(0,726)", 1), Result, "")
	afterClash := regexp.MustCompile(`(?m)^\tRick of .* speed \(-?`).FindStringIndex(restyled)[1]
	h.expect(restyled[:afterClash]+"1"+restyled[afterClash:], Result, "")
}

func TestAListingMayComeBeforeItsStep(t *testing.T) {
	h := newHomework(t, "ricks")
	early := edited(t, h.output("course"), "End of time 9:", "Time 10:")
	h.expect(early, Wording, "")
	h.expect(edited(t, early, "Time 10:", "End of time 10:"), Result, "")
	d := h.expect(edited(t, early, "(416,624)", "(416,625)"), Result, "").Difference
	if *d.Time != 9 || !strings.Contains(*d.Expected, "(416,624)") {
		t.Errorf("got time %d and %q", *d.Time, *d.Expected)
	}
}

// TestEveryNumberIsAResult changes each number of a right output in turn.
func TestEveryNumberIsAResult(t *testing.T) {
	for _, game := range scripts.BuiltinGames() {
		h := newHomework(t, game.Name)
		if game.Name == "ricks" {
			h.flags = []string{"--set", "max_steps=30"}
		}
		right := h.output(game.WordingNames()[0])
		for _, at := range regexp.MustCompile(`[0-9.]*[0-9]`).FindAllStringIndex(right, -1) {
			o := newOutput(right[:at[0]] + "71" + right[at[0]:])
			if differs := h.differs(o); differs == nil {
				t.Errorf("%s: no wrong result at %q", game.Name, right[max(at[0]-40, 0):at[1]])
			}
		}
	}
}

func TestWrongLists(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs+"Quin|900|900|25\n")
	right := h.output("")
	for _, edit := range [][]string{
		{"pigs:\nPia\n", "pigs:\nNoel\nPia\n"}, {"pigs:\nPia\n", "pigs:\n"}, {"Otis (700.0,350.0)\n", ""},
		{"pops Noel", "pops Otis"}, {"No more birds. The pigs win!", "All pigs are popped. The birds win!"},
	} {
		h.expect(edited(t, right, edit...), Result, "")
	}
	h.expect(edited(t, right, "Pia\nQuin", "Quin\nPia"), Wording, "")
	h.expect(edited(t, right, ":\nPia\nQuin", ": ['Pia', 'Quin']"), Wording, "")

	h = newHomework(t, "ricks")
	h.expect(edited(t, h.output(""), ", (300, 800)]", "]"), Result, "")
	h.expect(edited(t, h.output(""), "right: citadel, up: garage", "right: garage, up: citadel"), Result, "")
}

func TestAwkwardNames(t *testing.T) {
	for _, names := range [][]string{
		{"Big Bird", "Big Bird 2", "Pig", "Pig 2", "Pig 22"},
		{"1", "2", "3", "R2-D2", "500"},
		{"Time", "pops", "stops", "left", "Birds"},
		{"Al", "AL", "Alice", "Ali", "A"},
		{"Žluva", "小鸟", "Dr. O'Pig", "(x)", "Starter"},
	} {
		rename := strings.NewReplacer("Hawk", names[0], "Wren", names[1], "Noel", names[2], "Otis", names[3], "Pia",
			names[4])
		h := newHomework(t, "birds", rename.Replace(someBirds), rename.Replace(somePigs))
		h.expect(edited(t, h.output(""), ",", ", "), Layout, "")
		h.expect(edited(t, h.output(""), " at location", " at"), Wording, "")
		h.expect(edited(t, h.output(""), "pops "+names[2], "pops "+names[3]), Result, "")
		h.expect(h.output("course", "halves_dy_too"), Result, "halves_dy_too")
	}
	for _, names := range [][]string{{"1", "2", "3"}, {"board", "rick", "portal"}, {"C-137", "C-1", "left field"}} {
		rename := strings.NewReplacer("garage", names[0], "citadel", names[1], "meadow", names[2])
		h := newHomework(t, "ricks")
		for _, file := range h.files {
			text, _ := os.ReadFile(filepath.Join(h.dir, file))
			h.write(file, rename.Replace(string(text)))
		}
		h.expect(edited(t, h.output("course"), "End of time", "After time"), Wording, "")
		h.expect(h.output("course", "crash_halves_dy_too"), Result, "crash_halves_dy_too")
	}
}

func TestCutOff(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	wrong := h.output("", "halves_dy_too")
	cut := wrong[:strings.Index(wrong, "Wren starts")]
	for _, output := range []string{cut, cut + traceback, traceback + cut} {
		if r := h.expect(output, Result, "halves_dy_too"); !r.CutOff || (r.Traceback != "") != (output != cut) {
			t.Errorf("got %+v", r)
		}
	}
	shown, _ := h.run(cut + traceback)
	if !strings.Contains(shown, "up to where the output is cut off") || !strings.Contains(shown, "IndexError") {
		t.Error(shown)
	}
	h.expect(prompts+traceback, Incomplete, "")
	right := h.output("")
	d := h.expect(right[:strings.Index(right, "Time 121")], Incomplete, "").Difference
	if !strings.Contains(d.Why, "Hawk leaves (rule outside)") {
		t.Errorf("got %+v", d)
	}
	h.expect(h.output("")+traceback, Wording, "")
}

// TestCutAnywhere wants no wrong result in any part of a right output, even in another layout.
func TestCutAnywhere(t *testing.T) {
	for _, game := range scripts.BuiltinGames() {
		h := newHomework(t, game.Name)
		if game.Name == "ricks" {
			h.flags = []string{"--set", "max_steps=30"}
		}
		right := strings.ReplaceAll(h.output(game.WordingNames()[0]), ",", ", ")
		for end := 20; end < len(right); end += 3 {
			if d := h.differs(newOutput(right[:end])); d != nil {
				t.Fatalf("%s: a wrong result in %q", game.Name, right[max(end-80, 0):end])
			}
		}
		h.expect(right[:len(right)*3/4], Incomplete, "")
	}
}

// TestLastNumber wants a number judged though no newline follows it, unless the right one begins so.
func TestLastNumber(t *testing.T) {
	h := newHomework(t, "asteroids")
	h.flags = []string{"--rules", h.write("rules.lua", `w.wording.finish = function(e)
  return "Time " .. e.time .. ": Simulation ended with score 125"
end`)}
	head := strings.TrimSuffix(h.output(""), "125\n")
	h.expect(head+"125", Match, "")
	h.expect(head+"12", Incomplete, "")
	h.expect(head+" 12", Layout, "")
	h.expect(head+"125.0", Layout, "")
	for _, wrong := range []string{"126", "126\n", "126.", "2", "1250"} {
		h.expect(head+wrong, Result, "")
	}
}

func TestReport(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	got, code := h.run(h.output("", "halves_dy_too", "next_bird_late"))
	want := `standard input: wrong result, first at time 29.

  line 12:   Time 29: Hawk at (361.0,616.0) has (dx,dy) = (4.5,2.0)
  expected:  Time 29: Hawk at (361.0,616.0) has (dx,dy) = (4.5,4.0)
  why:       At time 29: Hawk pops Noel (rule hits): distance 45.8 <= 20 + 30
             Rule deflect multiplies dx by 0.5 and dy by 1

Together, these two misreadings reproduce every result in the output:

  halves_dy_too: You halve dy as well as dx at a pop; only dx changes.
  with next_bird_late: You start the next bird a step late; it starts at the time that the one before goes.
`
	if got != want || code != 1 {
		t.Errorf("exit code %d:\n%s", code, got)
	}
	got, _ = h.run(edited(t, h.output(""), "pops Noel", "pops Otis\x1b[2J"))
	if !strings.Contains(got, `Otis\x1b[2J`) {
		t.Errorf("got %q", got)
	}
}

func TestUnreadable(t *testing.T) {
	h := newHomework(t, "birds")
	for output, want := range map[string]string{
		"":                                "is empty",
		"\ufeff \r\n":                     "is empty",
		"PK\x03\x04\x00\x00":              "is not text",
		"\xff\xd8\xff\xe0\x10JFIF":        "is not text",
		"import math\nprint('hi')\n":      "no line looks like output of birds",
		strings.Repeat("0\n", maxLines+1): "or 1000000 lines",
		strings.Repeat("0", maxOutput+1):  "over the limit of 16 MiB",
	} {
		if got, code := h.run(output); code != 1 || !strings.Contains(got, want) {
			t.Errorf("exit code %d, %q, want %q", code, got, want)
		}
		if r := h.check(output); r.Verdict != Unreadable {
			t.Errorf("got %+v", r)
		}
	}
}

func FuzzOutput(f *testing.F) {
	var homeworks []*homework
	for i, game := range scripts.BuiltinGames() {
		homeworks = append(homeworks, newHomework(f, game.Name))
		for _, wording := range game.WordingNames() {
			f.Add(uint8(i), prompts+homeworks[i].output(wording)+traceback)
		}
	}
	f.Fuzz(func(t *testing.T, game uint8, output string) {
		h := *homeworks[int(game)%len(homeworks)]
		h.TB = t
		h.withLab(func(lab *misread.Lab, bodies *sim.World) error {
			// The search is left out: it is slow, and reads nothing that the right run has not.
			c := &checker{lab: lab, bodies: bodies, output: newOutput(output)}
			transcripts, err := c.transcribe()
			if err != nil {
				return err
			}
			c.right = transcripts[0]
			c.output.restOf(c.right)
			student := h.read(lab, bodies, c.output)
			c.reader = student.reader
			right := &comparison{student: student, patient: true}
			_, _, err = c.runWith(nil, right.watch)
			if d := right.wrong; d != nil {
				c.why(d)
				if d.got == nil && d.want == nil {
					t.Error("a difference with no line")
				}
			} else if !slices.EqualFunc(c.output.rows, c.right.rows, sameText) {
				c.reader.compareText(c.output.rows, c.right.rows)
			}
			return err
		})
	})
}

func TestAClockThatRestartsDiffersWhereItDoes(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	start := regexp.MustCompile(`Time (\d+): Wren starts`)
	right := h.output("")
	text, _ := h.run(start.ReplaceAllString(right, "Time 0: Wren starts"))
	if want := "first at time " + start.FindStringSubmatch(right)[1] + "."; !strings.Contains(text, want) {
		t.Errorf("got %s\nwant %s", text, want)
	}
}
