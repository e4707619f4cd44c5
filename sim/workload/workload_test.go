package workload

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/swf"
)

const draws = 20_000

func parse(t testing.TB, text string) Distribution {
	t.Helper()
	d, err := ParseDistribution(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// wantLaw is the Kolmogorov-Smirnov test at the 0.1 % level.
func wantLaw(t *testing.T, name string, sample []float64, cdf func(float64) float64) {
	t.Helper()
	slices.Sort(sample)
	n, distance := float64(len(sample)), 0.0
	for i, x := range sample {
		distance = max(distance, cdf(x)-float64(i)/n, float64(i+1)/n-cdf(x))
	}
	if critical := 1.95 / math.Sqrt(n); !(distance <= critical) {
		t.Errorf("%s is %.4f from its law; at most %.4f is chance", name, distance, critical)
	}
}

func phi(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

func TestSizesFollowTheirLaws(t *testing.T) {
	for text, cdf := range map[string]func(float64) float64{
		"uniform:3000,9000": func(x float64) float64 { return (x - 3000) / 6000 },
		"exponential:500":   func(x float64) float64 { return 1 - math.Exp(-x/500) },
		"normal:6000,500":   func(x float64) float64 { return phi((x - 6000) / 500) },
		"normal:100,100":    func(x float64) float64 { return (phi((x-100)/100) - phi(-1)) / phi(1) }, // cut at 0
		// A mean of 400 and a deviation of 300 give σ² = ln(25/16) and a median of 320.
		"lognormal:400,300": func(x float64) float64 { return phi(math.Log(x/320) / math.Sqrt(math.Log(25.0/16))) },
	} {
		var mflop []float64
		for _, job := range (Jobs{Count: draws, MFLOP: parse(t, text)}).Draw(1) {
			mflop = append(mflop, float64(job.FLOP)/1e6)
		}
		wantLaw(t, text, mflop, cdf)
	}
}

func TestArrivalsFollowTheirLaws(t *testing.T) {
	var times, gaps []float64
	for _, job := range (Jobs{Count: draws, Arrivals: Arrivals{WithinMS: 1e9}}).Draw(1) {
		times = append(times, float64(job.ArrivalMS))
	}
	if !slices.IsSorted(times) || times[0] < 0 || times[draws-1] > 1e9 {
		t.Error("the arrivals are out of order or outside their window")
	}
	wantLaw(t, "a window", times, func(x float64) float64 { return x / 1e9 })

	// A lone job shows whether the window is uniform or merely evenly filled.
	for seed := range times {
		times[seed] = float64(Jobs{Count: 1, Arrivals: Arrivals{WithinMS: 1e9}}.Draw(uint64(seed))[0].ArrivalMS)
	}
	wantLaw(t, "a lone job", times, func(x float64) float64 { return x / 1e9 })

	lastMS := int64(0)
	for _, job := range (Jobs{Count: draws, Arrivals: Arrivals{MeanGapMS: 60e3}}).Draw(1) {
		gaps, lastMS = append(gaps, float64(job.ArrivalMS-lastMS)), job.ArrivalMS
	}
	wantLaw(t, "a Poisson gap", gaps, func(x float64) float64 { return 1 - math.Exp(-x/60e3) })
}

func TestEachPurposeHasItsOwnStream(t *testing.T) {
	size := parse(t, "uniform:0,1000000")
	plain := Jobs{Count: 100, MFLOP: size}
	full := Jobs{100, size, size, size, Arrivals{MeanGapMS: 5}}
	if !slices.Equal(full.Draw(3), full.Draw(3)) || slices.Equal(full.Draw(3), full.Draw(4)) {
		t.Error("the seed does not decide the jobs")
	}
	if !slices.EqualFunc(plain.Draw(3), full.Draw(3), func(a, b traceformat.Job) bool { return a.FLOP == b.FLOP && b.InputBytes != b.OutputBytes }) {
		t.Error("one setting changes the draws of another")
	}
}

func TestASourceYieldsTheJobsOfDraw(t *testing.T) {
	size := parse(t, "normal:1000,900")
	for _, arrivals := range []Arrivals{{}, {WithinMS: 5000}, {MeanGapMS: 5}, {PeriodMS: 2.5}} {
		jobs := Jobs{1000, size, size, size, arrivals}
		merged, _ := Merge([]Source{jobs.Source(3, 0)})
		if !slices.Equal(merged, jobs.Draw(3)) {
			t.Errorf("%+v: the two lists differ", arrivals)
		}
	}
}

func TestConstantSizesAreRoundedToWholeUnits(t *testing.T) {
	jobs := Jobs{Count: 2, MFLOP: parse(t, "1.2345678"), InputBytes: parse(t, "10.6"), OutputBytes: parse(t, "4.4")}
	want := traceformat.Job{FLOP: 1_234_568, InputBytes: 11, OutputBytes: 4}
	for _, got := range jobs.Draw(1) {
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestExtremeLawsStayInRange(t *testing.T) {
	for _, text := range []string{"0", "1e12", "uniform:5,5", "normal:0,0", "normal:0,1e12", "exponential:1e12", "exponential:1e-320",
		"lognormal:1,0", "lognormal:1e-300,1e12", "lognormal:1e12,1e12"} {
		draw := parse(t, text).Sampler(rand.NewPCG(1, 2))
		for range draws {
			if x := draw(); !(x >= 0 && x*1e6 < math.MaxInt64) {
				t.Fatalf("%s gives %v", text, x)
			}
		}
	}
}

func TestParseDistribution(t *testing.T) {
	for text, want := range map[string]string{"12.5": "12.5", " Log-Normal: 4, 3 ": "lognormal:4,3", "exponential:2": "exponential:2", "constant:7": "7"} {
		if d := parse(t, text); d.String() != want || parse(t, want) != d {
			t.Errorf("%q reads as %v, want %s", text, d, want)
		}
	}
	for text, want := range map[string]string{"": "not a size", "1,5": "not a size", "-1": "outside", "NaN": "outside", "1e13": "outside",
		"zipf:1": "not a distribution", "uniform:1": "takes low, high", "uniform:2,1": "lower bound first", "exponential:0": "above 0"} {
		if _, err := ParseDistribution(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestValidate(t *testing.T) {
	for _, j := range []Jobs{{}, {Count: 1 << 30}, {Count: 1, Arrivals: Arrivals{WithinMS: -1}}, {Count: 1, Arrivals: Arrivals{MeanGapMS: math.NaN()}},
		{Count: 1, Arrivals: Arrivals{WithinMS: 1, MeanGapMS: 1}}, {Count: 1, Arrivals: Arrivals{WithinMS: 1, PeriodMS: 1}}, {Count: 1e6, Arrivals: Arrivals{MeanGapMS: 1e7}}} {
		if j.Validate() == nil {
			t.Errorf("%+v passes", j)
		}
	}
}

func TestReplay(t *testing.T) {
	log := []swf.Job{{RunMS: 1500, Processors: 4}, {SubmitMS: 9000, RunMS: 1000, Processors: 1}}
	got, err := Jobs{Count: 5, InputBytes: parse(t, "8")}.Replay(log, 10, 1)
	if want := []traceformat.Job{{FLOP: 60e6, InputBytes: 8}, {ArrivalMS: 9000, FLOP: 10e6, InputBytes: 8}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if got, _ := (Jobs{Count: 2, Arrivals: Arrivals{WithinMS: 100}}).Replay(log, 10, 1); got[1].ArrivalMS > 100 {
		t.Errorf("a window does not replace the log's arrivals: %v", got)
	}
	if _, err := (Jobs{Count: 2}).Replay(log, 1e12, 1); err == nil {
		t.Error("work that overflows passes")
	}
}

func BenchmarkDraw(b *testing.B) {
	jobs := Jobs{11608, parse(b, "uniform:3000,9000"), parse(b, "1024"), parse(b, "4"), Arrivals{WithinMS: 50e3}}
	for b.Loop() {
		jobs.Draw(1)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*jobs.Count), "ns/job")
}
