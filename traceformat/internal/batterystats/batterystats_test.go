package batterystats_test

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dewtrace/dewtrace/internal/logtest"
	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/internal/batterystats"
)

var parse = logtest.Parser(func(r io.Reader, name string) (*runs.Log, error) {
	log, err := batterystats.Read(r, name, nil)
	if err != nil {
		return nil, err
	}
	return log.Log, nil
})

// The three forms of one synthetic history: a discharge, a charge, a restart
// and another discharge, with the screen on for the first minute.
const (
	classic = `Battery History (1% used, 4KB used of 256KB, 2 strings using 90):
        0 (9) RESET:TIME: 2025-12-31-23-58-00
        0 (2) 090 status=full plug=none temp=300 volt=4100 charge=3600 +wake_lock=u0a1:"ann@example.com plug=ac" +screen
  +1m00s000ms (2) 089 ap_temp=41.5 -screen +job=u0a1:"x +screen volt=1"
                 Details: cpu=10u+20s
  +3m00s000ms (2) 088 volt=4000
  +4m00s000ms (2) 088 status=charging plug=ac +plugged
  +5m00s000ms (2) 089
  +5m00s000ms (4) SHUTDOWN
  +5m00s000ms (4) START
  +5m00s000ms (9) TIME: 2026-01-01-09-00-00
  +5m00s000ms (2) 089 status=discharging plug=none
  +1d00h05m00s000ms (2) 008

Per-PID Stats:
9,h,0,Bl=50
`
	format2 = `Battery History [Format: 2] (1% used, 4KB used of 256KB, 2 strings using 90):
  12-31 23:58:00.000 RESET:TIME: 2025-12-31-23-58-00-000
  12-31 23:58:00.000 090 c0900020 status=full plug=none temp=300 volt=4100 charge=3600 +screen
  12-31 23:59:00.000 089 -screen +screen_doze
  01-01 00:01:00.000 088 volt=4000
  01-01 00:02:00.000 088 status=charging plug=ac
  01-01 00:03:00.000 089
  01-01 00:03:00.000 SHUTDOWN
  01-01 09:00:00.000 START
  01-01 09:00:00.000 089 status=discharging plug=none
  01-02 09:00:00.000 008
`
	checkin = `9,0,i,vers,36,214,A,B
9,hsp,0,10001,"ann@example.com"
9,h,0:RESET:TIME:1767225480000
9,h,0,Bl=90,Bs=f,Bp=n,Bt=300,Bv=4100,Bcc=3600,+S
9,h,59000,+w=0,Bl=
9,h,1000,Bl=89,-S,+Sd
9,h,120000,Bl=88,Bv=4000
9,h,60000,Bs=c,Bp=a
9,h,60000,Bl=89
9,h,0:SHUTDOWN
9,h,0:START
9,h,0:TIME:1767258000000
9,h,0,Bl=89,Bs=d,Bp=n
9,h,86400000,Bl=8
`
	logcat = "== dumpstate: 2026-01-02\n01-02 09:00:00.000 100 200 I tag: level\n"
)

func TestEveryFormGivesTheSameHistory(t *testing.T) {
	first := traceformat.Reading{
		LevelPct: 90, Status: traceformat.StatusDischarging, VoltageUV: traceformat.Some[int64](4_100_000),
		ChargeUAH: traceformat.Some[int64](3_600_000), TemperatureC: traceformat.Some(30.0),
	}
	for name, text := range map[string]string{"classic": classic, "format 2": format2, "checkin": checkin, "bug report": logcat + classic} {
		t.Run(name, func(t *testing.T) {
			pack := parse.Want(t, text, "90@0 89@60 88@180 | 88@0 89@60 | 89@0 8@86400")
			trace := pack.Traces[0]
			if trace.Battery[0] != first || trace.Source.EpochMS.Value != 1767225480000 || trace.LoadPct.Known {
				t.Errorf("first trace %+v", trace)
			}
			// From 23:58 to 9:00 a day later, with the night that the phone was off.
			const spanMS = (33*60 + 2) * 60_000
			screen, err := batterystats.ReadScreen(strings.NewReader(text), "log", nil)
			if err != nil || screen.SpanMS != spanMS || screen.EpochMS != trace.Source.EpochMS ||
				!slices.Equal(screen.Sessions, []traceformat.Session{{StartMS: 0, EndMS: 60_000}}) {
				t.Errorf("screen log %+v, error %v", screen, err)
			}
		})
	}
}

func TestAChangeOfAnyDetailMakesAReading(t *testing.T) {
	pack := parse.Want(t, `Battery History (1% used):
     0 (2) 090 status=discharging plug=none temp=300 volt=4100 charge=3600 current=-200
  +10s (2) 090 temp=301
  +20s (2) 090 volt=4090
  +30s (2) 090 +running
  +40s (2) 090 charge=3599
  +50s (2) 090 current=-210
  +60s (2) 089
`, "90@0 89@60")
	var timesS []int64
	for _, reading := range pack.Traces[0].Battery {
		timesS = append(timesS, reading.TimeMS/1000)
	}
	if !slices.Equal(timesS, []int64{0, 10, 20, 40, 50, 60}) {
		t.Errorf("the readings are at %v s", timesS)
	}
}

func TestTheStatusStandsInForAPlugThatIsNotLogged(t *testing.T) {
	pack := parse.Want(t, "0 (2) 090 status=discharging\n+10s (2) 089\n+20s (2) 089 status=charging\n+30s (2) 090\n", "90@0 89@10 | 89@0 90@10")
	if got := pack.Traces[1].Battery[0].Status; got != traceformat.StatusCharging {
		t.Errorf("the charge begins with status %q", got)
	}
}

func TestOnlyAShutdownAtOnePercentIsDeath(t *testing.T) {
	const rows = "0 (2) 002 status=discharging\n+1s000ms (2) 001\n+5s000ms (2) 001 +wifi\n"
	parse.Want(t, rows, "2@0 1@1")
	parse.Want(t, rows+"+5s000ms (4) SHUTDOWN\n", "2@0 1@1 0@5")
	parse.Want(t, "03-01 10:00:00.000 002 status=discharging\n03-01 10:01:00.000 001\n03-01 15:00:00.000 TIME: 2026-03-01-15-00-00\n", "2@0 1@60")
}

func TestAndroid4CountsBackFromTheDump(t *testing.T) {
	parse.Want(t, "Battery History:\n -1h00m00s000ms 099 46120040 status=discharging plug=none\n -30m00s000ms 098 44120030\n"+
		" -20m00s000ms START\n -20m00s000ms 090 44120030\n -5s000ms 089 44120030\n", "99@0 98@1800 | 90@0 89@1195")
}

func TestARowWrittenLateLengthensNoSession(t *testing.T) {
	const text = "0 (2) 090 status=discharging +screen\n+5s000ms (2) 090\n+4s000ms (2) 090\n+9s000ms (2) 090 -screen\n"
	screen, err := batterystats.ReadScreen(strings.NewReader(text), "log", nil)
	if err != nil || !slices.Equal(screen.Sessions, []traceformat.Session{{EndMS: 9000}}) {
		t.Errorf("screen log %+v, error %v", screen, err)
	}
}

func TestLeapDayWithoutAYear(t *testing.T) {
	parse.Want(t, "02-28 00:00:00.000 090 status=discharging\n02-29 00:00:00.000 089\n03-01 00:00:00.000 088\n", "90@0 89@86400 88@172800")
}

func TestASmallCorrectionOfTheClockEndsNoRun(t *testing.T) {
	parse.Want(t, "03-01 10:00:00.000 090 status=discharging\n03-01 10:01:00.000 089\n"+
		"03-01 10:00:57.000 TIME: 2026-03-01-10-00-57-000\n03-01 10:00:57.000 089 volt=4000\n03-01 10:01:57.000 088\n", "90@0 89@60 88@120")
}

func TestNoRunSpansTheSettingOfTheClock(t *testing.T) {
	const before = "03-01 10:00:00.000 RESET:TIME: 2026-03-01-10-00-00\n03-01 10:00:00.000 090 status=discharging\n03-01 10:01:00.000 089\n"
	const after = "\n03-01 11:00:00.000 088\n03-01 11:01:00.000 087\n"
	for row, want := range map[string]string{
		"03-01 10:06:00.000 TIME: 2026-03-01-10-06-00": "90@0 89@60 88@3600 87@3660",
		"03-01 10:06:01.000 TIME: 2026-03-01-10-06-01": "90@0 89@60 | 88@0 87@60",
		"03-01 09:50:00.000 TIME: 2026-03-01-09-50-00": "90@0 89@60 | 88@0 87@60",
		"03-01 10:01:00.000 TIME: 2027-03-01-10-01-00": "90@0 89@60 | 88@0 87@60",
	} {
		parse.Want(t, before+row+after, want)
	}
	// Offsets count elapsed time, whatever the clock says.
	parse.Want(t, "0 (2) 090 status=discharging\n+1s000ms (9) TIME: 2026-03-01-10-06-00\n+9s000ms (2) 089\n", "90@0 89@9")
}

func TestARowThatATimeoutMayHaveCutIsLeftOut(t *testing.T) {
	const timeout = "\n*** SERVICE 'batterystats' DUMP TIMEOUT (10000ms) EXPIRED ***\n"
	pack := parse.Want(t, "0 (2) 090 status=discharging\n+1s000ms (2) 089\n+2s000ms (2) 088 volt=41"+timeout, "90@0 89@1")
	if !strings.Contains(fmt.Sprint(pack.Findings), "dumpsys -t 120") {
		t.Errorf("findings %v", pack.Findings)
	}
	parse.WantError(t, logcat+timeout, "timed out before its battery history")
	if pack, _ := parse.Pack(classic + timeout); len(pack.Findings) > 0 {
		t.Errorf("a timeout after the history's end gives %v", pack.Findings)
	}
}

func TestTheZoneDatesAClassicHistory(t *testing.T) {
	const wantMS = 1767225480000 - 2*3_600_000
	zone := time.FixedZone("", 2*3600)
	for _, text := range []string{classic, format2} {
		screen, err := batterystats.ReadScreen(strings.NewReader(text), "log", zone)
		if err != nil || screen.EpochMS.Value != wantMS {
			t.Errorf("screen log %+v, error %v", screen, err)
		}
	}
}

func TestAWrongClockAfterARestartAddsNoIdleYears(t *testing.T) {
	text := strings.Replace(classic, "2026-01-01-09", "2036-01-01-09", 1)
	screen, err := batterystats.ReadScreen(strings.NewReader(text), "log", nil)
	if err != nil || screen.SpanMS != 86_700_000 || len(screen.Findings) != 1 {
		t.Errorf("screen log %+v, error %v", screen, err)
	}
}

func TestFactsAroundTheHistory(t *testing.T) {
	const fingerprint = "== dumpstate\nBuild fingerprint: 'acme/alpha_eea/alpha:10/AB1C/eng.ann.2024:user/release-keys'\n"
	for text, want := range map[string]string{
		fingerprint + classic: "acme alpha|10|",
		fingerprint + "[ro.product.model]: [Alpha 2]\n" + classic:       "Alpha 2|10|",
		classic + "Capacity: 5000, Rated: 4900, Computed drain: 1931\n": "||5000",
		classic + "Capacity: 1000, Computed drain: 208\n":               "||",
		classic + "Capacity: 4096\n":                                    "||",
		checkin + "9,0,l,pws,2770,52.6,0,27.7\n":                        "||2770",
	} {
		log, err := batterystats.Read(strings.NewReader(text), "log", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s|%s|%s", log.Device.Model, log.Device.AndroidVersion, log.StatedMAH); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDatedRowsThroughAChangeOfTheClocksNeedTheirZone(t *testing.T) {
	parse.WantError(t, "03-31 01:50:00.000 RESET:TIME: 2024-03-31-01-50-00-000\n03-31 01:50:00.000 090 status=discharging\n03-31 03:05:00.000 089\n", "--time-zone")
}

func TestASecondDumpInOneFileIsNamed(t *testing.T) {
	pack, err := parse.Pack(classic + classic)
	if err != nil || len(pack.Findings) != 1 || !strings.HasPrefix(pack.Findings[0].String(), "log:17: a second history") {
		t.Errorf("got %+v, error %v", pack, err)
	}
}

func TestADumpWithoutHistorySaysSo(t *testing.T) {
	parse.WantError(t, logcat, "holds no battery history")
}

func row(i, level int) string {
	if i%20 == 0 {
		return fmt.Sprintf("  +%dh%02dm%02ds000ms (2) %03d charge=%d", i/3600, i/60%60, i%60, level, 5000-i%4000)
	}
	return fmt.Sprintf(`  +%dh%02dm%02ds000ms (2) %03d +running +wake_lock=u0a20:"*alarm*"`, i/3600, i/60%60, i%60, level)
}

func TestALongDumpKeepsEveryLevelButNotEveryDetail(t *testing.T) {
	const rows = batterystats.MaxDetailedReadings + 50_000
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, "+%dm%02ds000ms (2) %03d status=discharging charge=%d\n", i/60, i%60, 100-90*i/rows, 5000-i%2)
	}
	log, err := batterystats.Read(strings.NewReader(text.String()), "log", nil)
	if err != nil {
		t.Fatal(err)
	}
	kept := log.Len()
	pack, _ := log.Split()
	if knots := len(pack.Traces[0].Curve().Knots); knots != 90 || kept > batterystats.MaxDetailedReadings+90 || len(pack.Findings) != 1 {
		t.Errorf("%d knots from %d readings, findings %v", knots, kept, pack.Findings)
	}
}

func FuzzRead(f *testing.F) { parse.Fuzz(f, classic, format2, checkin) }

func BenchmarkClassic(b *testing.B) { parse.Benchmark(b, "Battery History:\n", row) }

func BenchmarkFormat2(b *testing.B) {
	parse.Benchmark(b, "Battery History:\n", func(i, level int) string {
		return fmt.Sprintf("  11-%02d %02d:%02d:%02d.000 %03d +running charge=%d", 1+i/86400, i/3600%24, i/60%60, i%60, level, 5000-i/20)
	})
}

func BenchmarkCheckin(b *testing.B) {
	parse.Benchmark(b, "", func(i, level int) string { return fmt.Sprintf("9,h,1000,Bl=%d,Bcc=%d,+w=1", level, 5000-i/20) })
}

// BenchmarkStream500MB reports all the memory that the process took from the
// system, so it is meant to be run by itself. Its time includes making the dump.
func BenchmarkStream500MB(b *testing.B) {
	const rows = 8_000_000
	for b.Loop() {
		r, w := io.Pipe()
		go func() {
			dump, size := bufio.NewWriter(w), 0
			dump.WriteString("Battery History:\n")
			for i := range rows {
				n, _ := dump.WriteString(row(i, 100-100*i/rows) + "\n")
				size += n
			}
			b.SetBytes(int64(size))
			w.CloseWithError(dump.Flush())
		}()
		log, err := batterystats.Read(r, "log", nil)
		if err == nil {
			_, err = log.Split()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB")
}
