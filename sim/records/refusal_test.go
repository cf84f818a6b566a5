package records

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func checkError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || err.Error() != want {
		t.Errorf("%.60q:\n got %v\nwant %s", input, err, want)
	}
}

func TestRefusedNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"":          `the field is empty, want a number`,
		"ten":       `got "ten", want a number`,
		"5O":        `got "5O", want a number`,
		"0x10":      `got "0x10", want a number`,
		"1_0":       `got "1_0", want a number`,
		"--1":       `got "--1", want a number`,
		"+-1":       `got "+-1", want a number`,
		"-":         `got "-", want a number`,
		".":         `got ".", want a number`,
		"1e":        `got "1e", want a number`,
		"1.2.3":     `got "1.2.3", want a number`,
		"5 # why":   `got "5 # why", want a number; a comment needs a line of its own`,
		"２５":        `got "２５", want a number in the plain digits 0 to 9`,
		"NaN":       `got "NaN", want a finite number`,
		"-Infinity": `got "-Infinity", want a finite number`,
		"1e999":     `"1e999" is beyond the limit of ±1e15`,
		"-1.1e15":   `"-1.1e15" is beyond the limit of ±1e15`,
		"1,000":     `"1,000" is ambiguous; write 1000 or 1`,
		"-12,125":   `"-12,125" is ambiguous; write -12125 or -12.1250`,
		"1,000,000": `got "1,000,000", want a number without thousands separators`,
		"1.000,5":   `got "1.000,5", want a number without thousands separators`,
		"1 000":     `got "1 000", want a number without thousands separators`,

		strings.Repeat("9", 400): `"` + strings.Repeat("9", 40) + `"... is beyond the limit of ±1e15`,
	} {
		_, err := readText(pigs, "a|"+text+"|2|3")
		checkError(t, text, err, "f:1: field 2 (x): "+want)
	}
}

func TestRefusals(t *testing.T) {
	const (
		pig      = "\nb|1|2|3"
		wantPig  = ", want 4 (name|x|y|radius)"
		board    = "a|1|5|5|a|a|a|a"
		advice   = "; if this line is a title, start it with #"
		notPlain = "the file is not plain text (it holds a NUL byte); save it as UTF-8 text, or from a spreadsheet as CSV UTF-8"
		notUTF8  = "byte 0xE9 is not UTF-8; save the file as UTF-8 text, or from a spreadsheet as CSV UTF-8"
	)
	for _, c := range []struct {
		format     *Format
		text, want string
	}{
		{pigs, "a|1|2|0", `f:1: field 4 (radius): got "0", want a positive number`},
		{pigs, "|1|2|3", `f:1: field 1 (name): the name is empty`},
		{pigs, "a\u2028b|1|2|3", `f:1: field 1 (name): the name holds a line break`},
		{pigs, strings.Repeat("a", 1001) + "|1|2|3",
			`f:1: field 1 (name): the name has 1,001 bytes, over the limit of 1,000`},
		{pigs, "\"a\nb\"|1|2|3", `f:1: field 1 (name): the quote is not closed on this line`},
		{pigs, "a;1,5;2;3\nb;1.000;2;3",
			`f:2: field 2 (x): "1.000" is ambiguous, as line 1 has a decimal comma; write 1000 or 1`},
		{pigs, "a;1.000;2;3\nb;1,5;2;3",
			`f:2: field 2 (x): "1,5" has a decimal comma, so the point on line 1 may group thousands; use one decimal mark throughout`},
		{ricks, "a|1.5|2|3|4|5", `f:1: field 2 (x): got "1.5", want a whole number`},
		{boards, board + "|7|8.5", `f:1: field 10 (y of obstacle 1): got "8.5", want a whole number`},
		{boards, board + "|||7|8", `f:1: field 9 (x of obstacle 1): the field is empty, want a number`},
		{boards, board + "|7|8|9", `f:1: field 12 (y of obstacle 2): missing: the last obstacle has an x but no y`},
		{boards, board + strings.Repeat("|1|1", 100_001), `f:1: got 100,001 obstacles, over the limit of 100,000`},
		{asteroids, "A|0|0|1|1|2|2", `f:1: got 2 vertices, want at least 3`},
		{asteroids, "A|0|0" + strings.Repeat("|1|1", 10_001), `f:1: got 10,001 vertices, over the limit of 10,000`},
		{&Format{}, "a", `f: the format has no columns`},

		// The number of fields.
		{pigs, "a|1|2" + pig, `f:1: got 3 fields` + wantPig},
		{pigs, "a|1|2|" + pig, `f:1: got 3 fields` + wantPig + `; field 4 (radius) is empty`},
		{pigs, ",a,1,2,3", `f:1: got 5 fields` + wantPig + `; the first field is empty`},
		{pigs, "a,1,5,2,3",
			`f:1: got 5 fields` + wantPig + `; remove the extra fields, or put quotes around one that holds a comma`},
		{pigs, "a|0.1|1|1" + pig + "\nTOTAL|1.1|3|4",
			`f:3: this looks like a spreadsheet's total of the lines above; delete it, or put the name in quotes`},
		{pigs, pig + "\nTitle", `f:3: got 1 field` + wantPig},
		{pigs, pig + "\nc,1,2,3", `f:3: got 1 field` + wantPig + `; separate the fields with |, not commas`},
		{pigs, "a\t1\t2\t3" + pig, `f:2: got 1 field` + wantPig + `; separate the fields with tabs, not |`},
		{pigs, "a,1,2,3\nb|4,1,2,3",
			`f:2: field 1 (name): "b|4" holds a |, but the file separates fields with commas; use one separator, or put the name in quotes`},
		{boards, "a|1|5|5|a|a",
			`f:1: got 6 fields, want at least 8 (name|gravity|portalx|portaly|right|up|left|down|x1|y1|...)`},

		// A first line that is neither a title nor a header.
		{pigs, "a|1O|2O|3O" + pig, `f:1: field 2 (x): got "1O", want a number`},
		{pigs, "a|nan|nan|inf" + pig, `f:1: field 2 (x): got "nan", want a finite number`},
		{pigs, "a|?|?|?" + pig, `f:1: field 2 (x): got "?", want a number`},
		{pigs, "a|1" + pig, `f:1: got 2 fields` + wantPig + advice},
		{pigs, "a,1\nb,1,2,3", `f:1: got 2 fields` + wantPig + advice},
		{pigs, "Sir Oink 1 2O 3" + pig,
			`f:1: got 1 field` + wantPig + `; separate the fields with |, not spaces` + advice},
		{pigs, "Wilbur 530 abc 25" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "Sir Oink 530 ? 25" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "a:x:2:3" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "a:1:2:3" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "a.1.2.3" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "Wilburl530l850l25" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "Pigs 3 4" + pig, `f:1: got 1 field` + wantPig + `; separate the fields with |, not spaces` + advice},
		{pigs, "Wilbur 530 abc 2014" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, "Pigs, March 3, 2024" + pig, `f:1: got 3 fields` + wantPig + advice},
		{pigs, "a¦1¦2¦3" + pig, `f:1: got 1 field` + wantPig + advice},
		{pigs, `"a|1|2|3"` + pig, `f:1: got 1 field` + wantPig + `; remove the quotes around the line` + advice},
		{pigs, "name|x|y|radius\na" + pig, `f:2: got 1 field` + wantPig + advice},
		{pigs, "Dear all,\nsee below.", `f:1: got "Dear all,", want pigs as name|x|y|radius` + advice},
		{pigs, strings.Repeat("words\n", 30) + pig, `f:1: got "words", want pigs as name|x|y|radius` + advice},
		{pigs, strings.Repeat("words ", 1000) + pig, `f:1: got 1 field` + wantPig + advice},
		{masses, "1O\n2", `f:1: field 1 (mass): got "1O", want a number`},

		// Headers.
		{pigs, "name|y|x|radius" + pig,
			`f:1: field 2 (x): the header has "y" here; put the columns in the order name|x|y|radius`},
		{pigs, "Pigs\nNom,R (px),XC,YC\nb,1,2,3",
			`f:2: field 2 (x): the header has "R (px)" here; put the columns in the order name|x|y|radius`},
		{pigs, "name radius x y" + pig,
			`f:1: field 2 (x): the header has "radius" here; put the columns in the order name|x|y|radius`},
		{asteroids, "name|x1|y1|x2|y2|x3|y3|dx|dy",
			`f:1: field 2 (dx): the header has "x1" here; put the columns in the order name|dx|dy|x1|y1|...`},
		{asteroids, "name|dx|dy|x1|x2|x3|y1|y2|y3",
			`f:1: field 5 (y of vertex 1): the header has "x2" here; put the columns in the order name|dx|dy|x1|y1|...`},
		{spots, "y,x\n1,2", `f:1: field 1 (x): the header has "y" here; put the columns in the order x|y`},

		// Swapped files.
		{pigs, "a|1|2|3|4|5",
			`f:1: got 6 fields` + wantPig + `; the files look swapped: this one holds birds, not pigs`},
		{pigs, "a|1|2|3|4|5" + pig, `f:1: got 6 fields` + wantPig},
		{birds, "name,x,y,radius\na,1,2,3",
			`f:2: got 4 fields, want 6 (name|x|y|radius|dx|dy); the files look swapped: this one holds pigs, not birds`},
		{ricks, "name|gravity|portalx|portaly|right|up|left|down\n" + board,
			`f:2: got 8 fields, want 6 (board|x|y|length|dx|dy); the files look swapped: this one holds boards, not Ricks`},
		{boards, "board|x|y|length|dx|dy",
			`f:1: the header is not name|gravity|portalx|portaly|right|up|left|down|x1|y1|...; the files look swapped: this one holds Ricks, not boards`},

		// Bytes that are not text.
		{pigs, "Jos\xe9|1|2|3", `f:1: ` + notUTF8},
		{pigs, "\ufeff" + pig + "\n# caf\xe9", `f:3: ` + notUTF8},
		{pigs, "PK\x03\x04\x14\x00\x06\x00\xe9", `f:1: ` + notPlain},
		{pigs, inUTF16("a|1|2|3", false), `f:1: ` + notPlain},
		{pigs, strings.Repeat("\x00", 2<<20), `f:1: ` + notPlain},
	} {
		_, err := readText(c.format, c.text)
		checkError(t, c.text, err, c.want)
	}
}

func TestLineLimit(t *testing.T) {
	longest := "a|1|2|3" + strings.Repeat(" ", maxLineBytes-7)
	if all, err := readText(pigs, longest+"\r\n"+longest); err != nil || len(all) != 2 {
		t.Errorf("lines of 1 MiB: got %d records, %v", len(all), err)
	}
	_, err := readText(pigs, longest+"\n"+longest+" \n")
	checkError(t, "a longer line", err, "f:2: the line is over the limit of 1 MiB")
}

// This takes minutes if each quote copies the name so far.
func TestLineOfQuotes(t *testing.T) {
	_, err := readText(pigs, `"`+strings.Repeat(`""`, 500_000)+`"|1|2|3`)
	checkError(t, "many quotes", err, "f:1: field 1 (name): the name has 500,000 bytes, over the limit of 1,000")
}

func TestRecordLimit(t *testing.T) {
	err := discard(masses, strings.Repeat("1\n", MaxRecords+1))
	checkError(t, "many rows", err, "f:1000001: more rows than the limit of 1,000,000")
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestFileLimit(t *testing.T) {
	const want = "f: the file is over the limit of 256 MiB"
	file, err := os.Create(filepath.Join(t.TempDir(), "huge"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(maxFileBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, err = readFrom(pigs, file)
	checkError(t, "a huge file", err, want)

	_, err = readFrom(pigs, endless(strings.Repeat("#", 999)+"\n"))
	checkError(t, "an endless stream", err, want)
}

func TestUnreadableSources(t *testing.T) {
	folder, err := os.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	_, err = readFrom(pigs, folder)
	checkError(t, "a folder", err, "f: this is a folder, not a file")

	for _, cause := range []error{errors.New("disk on fire"), io.ErrUnexpectedEOF} {
		_, err = readFrom(pigs, io.MultiReader(strings.NewReader("a|1|2|3"), iotest.ErrReader(cause)))
		checkError(t, "a failing read", err, "f: "+cause.Error())

		lines := strings.NewReader("a|1|2|3\nb|1|2|3\nc|1")
		_, err = readFrom(pigs, iotest.DataErrReader(io.MultiReader(lines, iotest.ErrReader(cause))))
		checkError(t, "a read that fails inside a line", err, "f: "+cause.Error())
	}
}
