package sandbox_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/sim/testenv"
)

var (
	randomCases = flag.Int("cases", 600, "how many random cases of each kind to compare with lua5.1")
	randomSeed  = flag.Uint64("seed", 1, "the seed of the random cases")
)

const separator = "\n--next case--\n"

// compareWithLua runs each program here and in lua5.1, and compares what it
// prints and any error. Programs share a state, a few hundred at a time.
func compareWithLua(t *testing.T, programs []string) {
	t.Helper()
	reference := testenv.Program(t, "lua5.1")
	failures := 0
	for len(programs) > 0 {
		batch := programs[:min(200, len(programs))]
		programs = programs[len(batch):]
		var script strings.Builder
		fmt.Fprintf(&script, `local function case(text)
			local f, problem = loadstring(text, "=case")
			if f then f, problem = pcall(setfenv(f, setmetatable({}, {__index = _G}))) end
			if not f then print("failed:", problem) end
			io.write(%q)
		end`+"\n", separator)
		for _, program := range batch {
			fmt.Fprintf(&script, "case [=====[%s\n]=====]\n", program)
		}
		command := exec.Command(reference, "-")
		command.Dir, command.Stdin = t.TempDir(), strings.NewReader(script.String())
		want, err := command.Output()
		if err != nil {
			t.Fatalf("lua5.1: %v", err)
		}
		got, err := plain(t).run(script.String())
		gots, wants := strings.Split(got, separator), strings.Split(string(want), separator)
		if err != nil {
			t.Fatalf("%s\nin\n%s", report(err), batch[len(gots)-1])
		}
		for i, program := range batch {
			if gots[i] != wants[i] {
				t.Errorf("%s\n%s", program, firstDifference(gots[i], wants[i]))
				failures++
				if failures == 8 {
					t.FailNow()
				}
			}
		}
	}
}

func firstDifference(got, want string) string {
	gots, wants := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	i := 0
	for gots[i] == wants[i] {
		i++
	}
	return fmt.Sprintf("output line %d:\n got %q\nwant %q", i+1, gots[i], wants[i])
}

// readCases reads a file with one "name|program" a line.
func readCases(t testing.TB, path string) (programs []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if _, program, ok := strings.Cut(strings.TrimSpace(line), "|"); ok && line[0] != '#' {
			programs = append(programs, strings.ReplaceAll(program, "¶", "\n"))
		}
	}
	if len(programs) == 0 {
		t.Fatalf("%s has no cases", path)
	}
	return programs
}

func TestSharedCases(t *testing.T) {
	compareWithLua(t, readCases(t, testenv.Shared(t, "lua/cases.txt")))
}

func TestOwnCases(t *testing.T) {
	compareWithLua(t, readCases(t, filepath.Join("testdata", "cases.txt")))
}

func compareRandom(t *testing.T, generate func(dice) string) {
	programs := make([]string, *randomCases)
	for i := range programs {
		programs[i] = generate(dice{rand.New(rand.NewPCG(*randomSeed, uint64(i)))})
	}
	compareWithLua(t, programs)
}

func TestRandomPrograms(t *testing.T) { compareRandom(t, randomProgram) }
func TestRandomPatterns(t *testing.T) { compareRandom(t, randomPatternCalls) }
func TestRandomFormats(t *testing.T)  { compareRandom(t, randomFormatCalls) }
func TestRandomTables(t *testing.T)   { compareRandom(t, randomTableCalls) }
func TestRandomPowers(t *testing.T)   { compareRandom(t, randomPowers) }
func TestRandomSyntax(t *testing.T)   { compareRandom(t, randomDamage) }

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }
func (d dice) word(choices string) string    { return d.pick(strings.Fields(choices)...) }

// several joins from least to most results of f.
func (d dice) several(least, most int, separator string, f func() string) string {
	parts := make([]string, least+d.IntN(most-least+1))
	for i := range parts {
		parts[i] = f()
	}
	return strings.Join(parts, separator)
}

func randomPatternCalls(d dice) string {
	subject := d.several(0, 12, "", func() string {
		return d.pick("a", "a", "b", "ab", "Z", "1", "23", " ", "-", "_", "(", ")", ".", "%", "]", "^", `\0`, `\n`, "é")
	})
	var item func() string
	item = func() string {
		switch d.IntN(12) {
		case 0:
			return "[" + d.pick("", "^") + d.several(1, 4, "",
				func() string { return d.word("a b a-z 0-9 %w %s %D - _ ] ^ %] %- % . (") }) + "]" + d.pick("", "*",
				"+", "-", "?")
		case 1, 2:
			return "(" + d.several(0, 2, "", item) + ")"
		case 3:
			return d.word("%b() %baa %f[%w] %f[%W] %f[%z] %1 %2 %0 ^ $ ( ) [ % %f %b * - ?")
		default:
			return d.word("a a b 1 . . %a %d %s %w %p %l %u %c %x %z %A %S %W %. %- %% %( %e") + d.pick("", "", "*",
				"+", "-", "?")
		}
	}
	pattern := d.pick("", "", "", "^") + d.several(0, 4, "", item) + d.pick("", "", "", "$")
	replacement := d.pick(`"x"`, `"<%0>"`, `"%1%1"`, `"%2"`, `"%%%-"`, `""`, "5", `"%"`,
		`{a = "A", b = false, ["1"] = 0.5, [1] = "one"}`,
		`function(a, b) return b end`, `function(...) return select("#", ...) end`, `function() return {} end`,
		"string.upper")
	return fmt.Sprintf(`local s, p, i = "%s", "%s", %d
		local function show(...) for i = 1, select("#", ...) do io.write(("%%q "):format(tostring((select(i, ...))))) end print() end
		show(pcall(string.find, s, p)) show(pcall(string.find, s, p, i, %s)) show(pcall(string.match, s, p, i))
		show(pcall(string.gsub, s, p, %s, %s))
		show(s:sub(i, %d), s:byte(i, i + 1)) show(s:upper(), s:lower(), s:reverse(), s:rep(i))
		for a, b in s:gmatch(p) do show(a, b) end`,
		subject, pattern, d.IntN(16)-5, d.word("nil true"), replacement, d.word("nil nil 0 1 2 -1"), d.IntN(16)-8)
}

func randomFormatCalls(d dice) string {
	number := func() string {
		switch d.IntN(4) {
		case 0:
			return d.word("0 1 -1 0.5 2.5 -0.04 99.995 255 1e5 1e14 1e15 123456789012345 2^53 2^63 -2^63 2^64 1e-5 0.0001 1e100 1/0 -1/0 5e-324")
		case 1:
			return fmt.Sprint(d.IntN(2000) - 1000)
		default:
			return fmt.Sprintf("%.*fe%d", d.IntN(17), (1+d.Float64()*8)*float64(1-2*d.IntN(2)), d.IntN(30)-12)
		}
	}
	return d.several(4, 4, "\n", func() string {
		verb := d.word("d d i u o x X c e E f f f g g g G s s q %% y")
		spec := d.several(0, 3, "", func() string { return d.pick("-", "+", " ", "#", "0") }) + d.pick("", "", "1", "7",
			"24") + d.pick("", "", ".", ".0", ".1", ".3", ".14", ".30", ".100")
		value := number()
		if verb == "c" {
			value = fmt.Sprint(d.IntN(128))
		} else if d.IntN(8) == 0 {
			value = d.pick(`"12"`, `"héllo"`, `"a\0b"`, `"\"\\\n\r"`, `" 0x1F "`, "nil", "{}", `""`)
		}
		numeral := d.several(1, 4, "", func() string {
			return d.pick("1", "07", "0x", "f", ".", "e", "E", "p", "-", "+",
				" ", "_", "5", `\t`)
		})
		return fmt.Sprintf(`print(pcall(string.format, "[%%%s%s]", %s)) print(%s, %s .. "", tonumber("%s"))`, spec,
			verb, value, number(), number(), numeral)
	})
}

func randomTableCalls(d dice) string {
	return "local t = {" + d.several(0, 40, ",", func() string { return fmt.Sprint(d.IntN(50)) }) + "}\n" + d.several(3,
		10, "\n", func() string {
			position := fmt.Sprintf("%d %% (#t + 1)", d.IntN(50))
			return d.pick(
				"table.insert(t, 7)", "table.insert(t, 1 + "+position+", 8)", "print(table.remove(t))",
				"print(table.remove(t, "+position+"))",
				"t[#t] = nil", "t[#t + 1] = 9", "table.sort(t)",
				"table.sort(t, function(a, b) io.write(a, '<', b, ' ') return a % 5 < b % 5 end)",
				"print(unpack(t, "+position+"))", "print(pcall(table.concat, t, 0.5, "+position+", 3))",
			) + " print(#t, table.maxn(t), table.concat(t, ' '))"
		})
}

// randomPowers shows fewer digits of log10, since C's is not correctly rounded.
func randomPowers(d dice) string {
	return fmt.Sprintf("local x, y, n = %.4f, %.3f, %d print(x ^ y, x ^ n, (1 + x / 500) ^ (n * 20), (-x) ^ n, ('%%.9f'):format(math.log10(x)), n %% x, 10 ^ n, 3 ^ 40)",
		0.001+d.Float64()*20, d.Float64()*40-20, d.IntN(200)-100)
}

// randomDamage changes one word of a program, and only compiles it.
func randomDamage(d dice) string {
	words := strings.Split(strings.ReplaceAll(strings.TrimPrefix(randomProgram(d), programPrelude), "'a b'", "'ab'"),
		" ")
	words[d.IntN(len(words))] = d.pick("", "", "end", "(", ")", "{", "}", "=", ",", "x", "1", "1x", "..", "...", "[[",
		"break", "return", "local", "function", "goto", "!", ":", "--[==[")
	return fmt.Sprintf("print(select(2, loadstring([===[%s]===], '=damaged')))",
		strings.ReplaceAll(strings.Join(words, " "), ";", " "))
}
