package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		x                    float64
		tenths, plain, exact string
	}{
		{0, "0.0", "0", "0"},
		{math.Copysign(0, -1), "-0.0", "0", "-0"},
		{-0.04, "-0.0", "-0.04", "-0.04"},
		{0.05, "0.1", "0.05", "0.05"},
		{0.35, "0.3", "0.35", "0.35"},
		{1.25, "1.2", "1.25", "1.25"},
		{1.75, "1.8", "1.75", "1.75"},
		{-999.96, "-1000.0", "-999.96", "-999.96"},
		{0.30000000000000004, "0.3", "0.3", "0.30000000000000004"},
		{0.00001, "0.0", "1e-05", "0.00001"},
		{5e-324, "0.0", "4.9406564584125e-324", "5e-324"},
		{123456789012345.5, "123456789012345.5", "1.2345678901235e+14", "123456789012345.5"},
		{-1e15, "-1000000000000000.0", "-1000000000000000", "-1000000000000000"},
		{1e21, "1000000000000000000000.0", "1000000000000000000000", "1e+21"},
		{math.Inf(1), "inf", "inf", "inf"},
		{math.Inf(-1), "-inf", "-inf", "-inf"},
		{math.NaN(), "nan", "nan", "nan"},
	} {
		got := [3]string{string(AppendTenths([]byte("="), c.x)), string(AppendPlain([]byte("="), c.x)),
			string(AppendExact([]byte("="), c.x))}
		if want := [3]string{"=" + c.tenths, "=" + c.plain, "=" + c.exact}; got != want {
			t.Errorf("%v: got %q, want %q", c.x, got, want)
		}
	}
}

func TestAppendInt(t *testing.T) {
	for _, n := range []int64{0, 9, 10, 99, 100, 999, 1000, -1, -1001, 20_000_003, math.MaxInt64, math.MinInt64} {
		if got, want := string(AppendInt([]byte("="), n)), "="+strconv.FormatInt(n, 10); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		tie := float64(rng.Int64N(1<<rng.IntN(58))) / 20
		for _, x := range []float64{
			tie, -tie, math.Nextafter(tie, 0), math.Nextafter(tie, math.Inf(1)),
			math.Ldexp(rng.NormFloat64(), rng.IntN(160)-80), math.Float64frombits(rng.Uint64()),
		} {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				continue
			}
			if got, want := string(AppendTenths(nil, x)), strconv.FormatFloat(x, 'f', 1, 64); got != want {
				t.Fatalf("AppendTenths(%v) = %s, want %s", x, got, want)
			}
			plain := strconv.FormatFloat(x, 'g', 14, 64)
			if x == 0 {
				plain = "0"
			} else if x == math.Trunc(x) {
				plain = strconv.FormatFloat(x, 'f', 0, 64)
			}
			if got := string(AppendPlain(nil, x)); got != plain {
				t.Fatalf("AppendPlain(%v) = %s, want %s", x, got, plain)
			}
			exact := string(AppendExact(nil, x))
			if back, err := strconv.ParseFloat(exact, 64); err != nil || math.Float64bits(back) != math.Float64bits(x) {
				t.Fatalf("AppendExact(%v) = %s, which reads back as %v (%v)", x, exact, back, err)
			}
			if exact != strconv.FormatFloat(x, 'f', -1, 64) && exact != strconv.FormatFloat(x, 'e', -1, 64) {
				t.Fatalf("AppendExact(%v) = %s, which is not the shortest", x, exact)
			}
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	var values [1024]float64
	for i := range values {
		values[i] = rng.Float64() * 1000
	}
	for _, c := range []struct {
		name   string
		format func([]byte, float64) []byte
	}{
		{"Tenths", AppendTenths},
		{"strconv", func(dst []byte, x float64) []byte { return strconv.AppendFloat(dst, x, 'f', 1, 64) }},
		{"Plain", AppendPlain},
		{"Exact", AppendExact},
	} {
		b.Run(c.name, func(b *testing.B) {
			dst := make([]byte, 0, 64)
			for i := 0; b.Loop(); i++ {
				c.format(dst, values[i%len(values)])
			}
		})
	}
}
