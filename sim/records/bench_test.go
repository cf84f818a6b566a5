package records

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"simrepl/sim/decimal"
)

// sampleFile returns n pigs, boards or asteroids, with numbers of realistic lengths.
func sampleFile(format *Format, n int) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for i := range n {
		switch format {
		case pigs:
			text = fmt.Appendf(text, "Pig %d|%d|%d|%d", i, rng.IntN(31_700), rng.IntN(31_700), 15+rng.IntN(10))
		case boards:
			text = fmt.Appendf(text, "c%d|2|%d|%d|c%d|c%d|c%d|c%d", i, rng.IntN(900), rng.IntN(900), rng.IntN(n),
				rng.IntN(n), rng.IntN(n), rng.IntN(n))
			for range 2 * rng.IntN(41) {
				text = fmt.Appendf(text, "|%d", rng.IntN(1000))
			}
		case asteroids:
			text = fmt.Appendf(text, "A%d|%v|%v", i, float64(rng.IntN(129)-64)/64, float64(rng.IntN(129)-64)/64)
			for range 2 * (3 + rng.IntN(6)) {
				text = decimal.AppendExact(append(text, '|'), float64(rng.IntN(9500*64))/64)
			}
		}
		text = append(text, '\n')
	}
	return string(text)
}

func discard(format *Format, text string) error {
	return Read(Source{"f", strings.NewReader(text)}, format, nil, func(*Record) error { return nil })
}

func BenchmarkRead(b *testing.B) {
	for _, c := range []struct {
		name    string
		format  *Format
		n       int
		replace []string
	}{
		{"pigs=3", pigs, 3, nil},
		{"pigs=100000", pigs, 100_000, nil},
		{"pigs=1000000", pigs, 1_000_000, nil},
		{"pigs=100000,csv", pigs, 100_000, []string{"|", ",", "\n", "\r\n"}},
		{"pigs=100000,padded", pigs, 100_000, []string{"|", " | "}},
		{"pigs=100000,accented", pigs, 100_000, []string{"Pig", "Frédéric"}},
		{"boards=10000", boards, 10_000, nil},
		{"asteroids=100000", asteroids, 100_000, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := strings.NewReplacer(c.replace...).Replace(sampleFile(c.format, c.n))
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := discard(c.format, text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range []*Format{pigs, asteroids} {
		b.Run(format.Name+"=100000", func(b *testing.B) {
			all, err := readText(format, sampleFile(format, 100_000))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if err := Write(io.Discard, format, len(all), func(i int, r *Record) { *r = all[i] }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
