package records

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"simrepl/sim/testenv"
)

func inUTF16(text string, bigEndian bool) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func checkRead(t *testing.T, format *Format, text, want string) {
	t.Helper()
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		all, err := readFrom(format, r)
		if got := showAll(format, all); err != nil || got != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", text, got, err, want)
			return
		}
	}
}

func TestSavedFormsGiveTheSameRecords(t *testing.T) {
	const clean = "Sir Oink|1530|-85|2.5\nZoë|7|0|33\n"
	sheet := func(separator, text string) string { return strings.ReplaceAll(text, "|", separator) }
	forms := []string{
		clean,
		strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "\n", "\n\n \t\n|||\n # Ham|1|2|3\n#Ham|1|2|3\n"),
		strings.ReplaceAll(clean, "\n", "| ||\n"),
		strings.ReplaceAll(clean, " ", "\u00a0"),
		strings.ReplaceAll(clean, "Z", "\ufeffZ"), // two files joined
		sheet(" \t|\u00a0 ", clean),
		"\ufeff" + clean,
		inUTF16("\ufeff"+sheet("\t", clean), false),
		inUTF16("\ufeff"+clean, true),
		"Sir Oink|1.53e3|−85.0|+2,5\nZoë|007|.0|33.\n",
		"Sir Oink;1530;–85;2,50\nZoë;7;0,000;3,3E+1\n",
		"\"Sir Oink\", \"1530\" ,\"-85\",\"2,5\"\n\"Zoë\",\" 7\",\"0\",\"33\",\"\"\n",
		"\"sep=;\"\r\n" + sheet(";", clean),
		"sep=,,,\n" + sheet(",", clean),
		"\"# pigs, 1, 2, 3\",,,\n,,,\n" + sheet(",", clean) + "\"# the end, really\",,,\n",
		"\"Pigs, level 2\",,,\n" + sheet(",", clean),
		"name,x,y,radius\n" + clean,
	}
	for _, heading := range []string{
		"Pigs", "Level 1", "2014", "Pigs|||", "|Pigs||", "Pigs\n====", "Exported 2024-01-05 10:30:15\n|||\nPigs",
		"Homework 7 (01/02/2014)", "name|x|y|radius", "Pigs\nNAME | XC | Y_C | R (px)", "Nom|abscisse|ordonnée|rayon",
		"Pig|Center X [m]|Center Y [m]|Size|notes", "name|x|y|radius\n|px|px|px",
	} {
		for _, separator := range separators {
			forms = append(forms, sheet(string(separator), heading+"\n"+clean))
		}
	}
	for _, title := range []string{
		"Pigs; 2014", "Pigs for level 2", "Level 2 of homework 7", "CS1 pigs v1.2, saved 2024-01-05T10:30:15Z",
		"Homework 7", "Pigs for Fall 2014", "CS1 Homework 7", "Pigs, 2014",
	} {
		forms = append(forms, title+"\n"+clean)
	}
	for _, text := range forms {
		checkRead(t, pigs, text, "Sir Oink/1530/-85/2.5\nZoë/7/0/33")
	}
}

func TestRecords(t *testing.T) {
	for _, c := range []struct {
		format     *Format
		text, want string
	}{
		{pigs, "", ""},
		{pigs, "\ufeff\n# none\n,,,\n", ""},
		{pigs, "Pigs\nname,x,y,radius\n", ""},
		{pigs, "name|1|2|3", "name/1/2/3"},
		{pigs, "Smith, J; Jr\tII|1|2|3", "Smith, J; Jr\tII/1/2/3"},
		{pigs, "a,1,2,3,4,5,b|1|2|3", "a,1,2,3,4,5,b/1/2/3"},
		{pigs, `"a|b",1,2,3`, "a|b/1/2/3"},
		{pigs, "a;b,1,2,3", "a;b/1/2/3"},
		{pigs, "a;1,5;2,5;3,5", "a/1.5/2.5/3.5"},
		{pigs, `"Big" Al|1|2|3` + "\n" + `5" Ham|1|2|3` + "\n" + `" ""#"" "|1|2|3`,
			"\"Big\" Al/1/2/3\n5\" Ham/1/2/3\n \"#\" /1/2/3"},
		{pigs, "=1+1|0,125|1234,567|1e15", "=1+1/0.125/1234.567/1000000000000000"},
		{pigs, "a|1.250|-0|0.1000000000000000055511151231257827", "a/1.25/-0/0.1"},
		{birds, "name|x0|y0|radius|dx|dy\na|1|2|3|4|5", "a/1/2/3/4/5"},
		{ricks, "boardname|x0|y0|length|dx|dy\n137|100.0|1e2|5|0.5|1", "137/100/100/5/0.5/1"},
		{boards, "137|1|5|5|137|137|137|137", "137/1/5/5/137/137/137/137"},
		{boards, "name,pull,x,y,rightboard,up,left,down,x1,y1\na,1,5,5,a,a,a,a,7,8\nb,1,5,5,a,a,a,a,,",
			"a/1/5/5/a/a/a/a/7/8\nb/1/5/5/a/a/a/a"},
		{boards,
			"Boards" + strings.Repeat(",", 5000) + "\nname,gravity,portalx,portaly,right,up,left,down" + strings.Repeat(",x,y", 2500) + "\na,1,5,5,a,a,a,a", "a/1/5/5/a/a/a/a"},
		{asteroids, "name|dx|dy|vertices\nA|1|0|0|0|2|0|1|2.5||", "A/1/0/0/0/2/0/1/2.5"},
		{names, "Name\nname\nSmith, J\n137\n\"#1\"", "name\nSmith, J\n137\n#1"},
		{spots, "cy,cx\n1,2", "1/2"}, // A word that is no column's alias is ignored.
		{names, "Bird\nPig", "Bird\nPig"},
		{masses, "Masses\nmass (kg)\n3,5\n-2", "3.5\n-2"},
		{masses, "−2\n1e3", "-2\n1000"},
		{spots, "x,y\n3,5\n1,000", "3/5\n1/0"},
		{scores, "score;name\n1,5;Ann Lee", "1.5/Ann Lee"},
	} {
		checkRead(t, c.format, c.text, c.want)
	}
}

func TestLineNumbersAcrossBlocks(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		for length := blockBytes - 3; length < blockBytes+2; length++ {
			all, err := readText(pigs, strings.Repeat("#", length)+ending+"a|1|2|3"+ending+ending+"b|1|2|3"+ending)
			if err != nil || len(all) != 2 || all[0].Line != 2 || all[1].Line != 4 {
				t.Errorf("%q after %d bytes: got %v, %v; want lines 2 and 4", ending, length, all, err)
			}
		}
	}
}

func TestErrorsOfTheCaller(t *testing.T) {
	cause := &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}
	for want, returned := range map[string]error{
		"pigs.txt:2: open x: file does not exist":                   cause,
		"pigs.txt:2: field 4 (radius): open x: file does not exist": pigs.FieldError(3, cause),
		"pigs.txt:2: other.txt:9: open x: file does not exist":      &Error{File: "other.txt", Line: 9, Err: cause},
	} {
		calls := 0
		err := Read(Source{"pigs.txt", strings.NewReader("\na|1|2|3\nb|1|2|3")}, pigs, nil, func(*Record) error {
			calls++
			return returned
		})
		var located *Error
		if !errors.As(err, &located) || located.Line != 2 || !errors.Is(err, cause) || err.Error() != want || calls != 1 {
			t.Errorf("got %v after %d calls, want %s after one", err, calls, want)
		}
	}
}

func TestNamesDoNotKeepTheFile(t *testing.T) {
	const n = 20_000
	text := sampleFile(asteroids, n)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if err := discard(asteroids, text); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	size, count := after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs
	if size > uint64(len(text)/4) || count > n/20 {
		t.Errorf("reading %d bytes allocated %d bytes in %d pieces", len(text), size, count)
	}
}

func TestCourseFiles(t *testing.T) {
	for pattern, format := range map[string]*Format{
		"birds-2014/birds*": birds, "birds-201*/pig*": pigs, "ricks*/board*": boards, "ricks*/rick*": ricks,
	} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "course"), pattern))
		if len(paths) == 0 {
			t.Errorf("no files match %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkRead(t, format, string(text),
				strings.NewReplacer("|", "/", "\r", "").Replace(strings.TrimSpace(string(text))))
			_, err = readText(siblingsOf[format][0], string(text))
			if err == nil || !strings.Contains(err.Error(), "look swapped") {
				t.Errorf("%s as the game's other file: got %v, want a note that the files look swapped", path, err)
			}
		}
	}
}

func TestABodyMayBeNamedTotal(t *testing.T) {
	checkRead(t, pigs, "a|1|1|1\nb|1|1|1\nTotal|2|2|3", "a/1/1/1\nb/1/1/1\nTotal/2/2/3")
	checkRead(t, pigs, "a|1|1|1\nb|1|1|1\n\"Total\"|2|2|2", "a/1/1/1\nb/1/1/1\nTotal/2/2/2")
}
