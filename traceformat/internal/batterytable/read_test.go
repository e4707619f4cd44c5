package batterytable_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/dewtrace/dewtrace/internal/logtest"
	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/internal/tabletext"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/internal/batterytable"
)

func with(options batterytable.Options) logtest.Parser {
	return func(r io.Reader, name string) (*runs.Log, error) { return batterytable.Read(r, name, options) }
}

var plain = with(batterytable.Options{})

// spellings all mean 100, 87 and 29 % at 0, 20 and 100 minutes.
var spellings = map[string]string{
	"seconds":             "time_s,level\n0,100\n1200,87\n6000,29\n",
	"semicolons":          "Zeit (min);Akkustand\n0,0;100,0\n20,0;87,0\n100,0;29,0\n",
	"tabs":                "note\tELAPSEDMS\tBATTERYLEVEL\n\t0\t100\n6\" screen\t1200000\t87\n\t6000000\t29\n",
	"spaces":              "1700000000  100\n1700001200   87\n1700006000   29\n",
	"titles":              "sep=;\nBattery level, time test;;\n;;\n;Time [s];Battery %\n;0;100\n;;\n;1200;87\n;6000;29\n;Mean;72\n",
	"unit row":            "Time,Battery\nmin,%\n0,100\n20,87\n100,29\n",
	"units in cells":      "time,soc\n0 min,100%\n20 min,87 %\n1h40m,29%\n",
	"fractions":           "timestamp,charge\n1700000000000,1\n1700001200000,0.87\n1700006000000,0.29\n",
	"thousands":           "ms,level\n0,100\n\"1,200,000\",87\n\"6,000,000\",29\n",
	"thousands, decimals": "s;level\n1.300,5;100\n2.500,5;87\n7.300,5;29\n",
	"thousands by order":  "s;level\n600;100\n1.800;87\n6.600;29\n",
	"elapsed clock":       "elapsed,level\n23:00:00,100\n23:20:00,87\n24:40:00,29\n",
	"pandas timedelta":    ",elapsed,level\n0,0 days 23:00:00,100\n1,0 days 23:20:00,87\n2,1 days 00:40:00,29\n",
	"midnight":            "time,level\n11:00 PM,100\n11:20 PM,87\n12:40 AM,29\n",
	"h:mm by heading":     "time (h:mm),level\n0:00,100\n0:20,87\n1:40,29\n",
	"summer time":         "time,level\n2024-03-31T01:00:00+01:00,100\n2024-03-31T00:20:00Z,87\n2024-03-31T03:40:00.000+0200,29\n",
	"day proves order":    "Date,Time,Level\n12/03/2024,23:00,100\n,23:20,87\n13/03/2024,00:40,29\n",
	"month first":         "when,level\n3/12/24 11:00 PM,100\n3/12/24 11:20 PM,87\n3/13/24 12:40 AM,29\n",
	"one unclear day":     "when,level\n01/02/2024 9:00,100\n01/02/2024 9:20,87\n01/02/2024 10:40,29\n",
	"dotted":              "Datum;Akku\n01.02.2024 23:00;100\n01.02.2024 23:20;87\n02.02.2024 00:40;29\n",
	"month names":         "date,level\nSun Dec 31 23:00:00 UTC 2023,100\n31-Dec-2023 23:20,87\n\"January 1, 2024 00:40\",29\n",
	"numpy":               "# seconds level\n0.000e+00 1.000e+02\n1.200e+03 8.700e+01\n#3000 50\n6.000e+03 2.900e+01\n",
	"ISO basic":           "time,level\n20240301T090000Z,100\n20240301T092000Z,87\n20240301T104000Z,29\n",
	"ISO durations":       "time,level\nPT0S,100\nPT20M,87\nPT1H40M,29\n",
	"no seams":            "TIMESTAMPMS,LEVELPCT\n0,100\n1200000,87\n6000000,29\n",
	"scale of 200":        "time_s,level,scale\n0,200,200\n1200,174,200\n6000,58,200\n",
	"newest first":        "time_s,level\n6000,29\n1200,87\n0,100\n",
	"gaps":                "time_s,level\n0,100\n600,N/A\n# paused\n1200,87\ntime_s,level\n3000,\n6000,29\n",
	"12 hours, no PM":     "time,level\n11:30:00,100\n11:50:00,87\n1:10:00,29\n",
	"PM apart":            "time,AM/PM,level\n11:00,PM,100\n11:20,PM,87\n12:40,AM,29\n",
	"PM in Korean":        "time,level\n2024. 3. 1. 오전 11:30:00,100\n2024. 3. 1. 오전 11:50:00,87\n2024. 3. 1. 오후 1:10:00,29\n",
	"capital PM":          "time,level\n11PM,100\n11:20PM,87\n12:40AM,29\n",
	"hand-typed PM":       "time,level\n11pm,100\n11:20pm,87\n12:40 a.m.,29\n",
	"French hours":        "Heure;Batterie\n23h00;100 %\n23h20;87 %\n0h40;29 %\n",
	"hours in words":      "time,level\n23h0m,100\n23h20m,87\n0h40m,29\n",
	"digits only":         "timestamp,level\n20240301230000,100\n20240301232000,87\n20240302004000,29\n",
	"date written once":   "date,time,level\n2024-03-01,23:00,100\n,23:20,87\n,00:40,29\n",
	"date at midnight":    "date,time,level\n2024-03-01 00:00:00,23:00,100\n2024-03-01 00:00:00,23:20,87\n2024-03-02 00:00:00,00:40,29\n",
	"starts at midnight":  "time,day,level\n2024-03-01 00:00:00,1,100\n2024-03-01 00:20:00,1,87\n2024-03-01 01:40:00,1,29\n",
	"date without year":   "date,time,level\n1/3,23:00:00,100\n1/3,23:20:00,87\n2/3,00:40:00,29\n",
	"other durations":     "time,duration (s),min,max,level\n1700000000,1,1,9,100\n1700001200,2,2,9,87\n1700006000,3,3,9,29\n",
	"US is no unit":       "Time (US Eastern),level\n1700000000,100\n1700001200,87\n1700006000,29\n",
	"numbered rows":       "Serial no.,minutes,level\n1,0,100\n2,20,87\n3,100,29\n",
	"labelled total":      "note,minutes,level\n,0,100\n,20,87\n,100,29\nTotal,120,9\n",
	"closing remark":      "minutes,level\n0,100\n20,87\n100,29\nTaken on a Pixel 7, screen off\n",
	"first row's remark":  "1700000000,100,start\n1700001200,87\n1700006000,29\n",
	"headless with more":  "2024-03-01 09:00:00,100%,No\n2024-03-01 09:20:00,87%,No\n2024-03-01 10:40:00,29%,No\n",
	"lookalike columns":   "CPU %,Battery temp,time remaining,time_s,battery,note\n5,30,9,0,100,\"a,\nb\"\n6,31,8,1200,87\n7,32,7,6000,29\n",
}

const spelt = "100@0 87@1200 29@6000"

func TestSpellingsOfOneTable(t *testing.T) {
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) { plain.Want(t, text, spelt) })
	}
}

func TestAmbiguityIsNamedAndOptionsSettleIt(t *testing.T) {
	for _, c := range []struct {
		text, message string
		options       batterytable.Options
		want          string
	}{
		{"time,level\n0,100\n60,99\n", `log:3: time "60" in "time" has no unit`, batterytable.Options{TimeOptions: tabletext.TimeOptions{TimeUnit: "min"}}, "100@0 99@3600"},
		{"time,level\n0:00,100\n1:30,99\n", "h:mm or m:ss", batterytable.Options{TimeOptions: tabletext.TimeOptions{TimeUnit: "min"}}, "100@0 99@90"},
		{"time,level\n01/02/2024 23:00,100\n02/02/2024 00:00,99\n", "day or the month", batterytable.Options{TimeOptions: tabletext.TimeOptions{DateOrder: tabletext.DayFirst}}, "100@0 99@3600"},
		{"time,level\n24-02-01 23:00,100\n24-02-02 00:00,99\n", "begin with its year", batterytable.Options{TimeOptions: tabletext.TimeOptions{DateOrder: tabletext.YearFirst}}, "100@0 99@3600"},
		{"time,level\n1701011200,100\n1701011300,99\n", "may be YYMMDDhhmm", batterytable.Options{TimeOptions: tabletext.TimeOptions{TimeUnit: "s"}}, "100@0 99@100"},
		{"date,level\n45363.5,100\n45363.75,99\n", "a spreadsheet's date", batterytable.Options{TimeOptions: tabletext.TimeOptions{TimeUnit: "d"}}, "100@0 99@21600"},
		{"s;level\n0;100\n1,200;99\n", "decimals or thousands", batterytable.Options{Decimal: tabletext.Comma}, "100@0 99@1.2"},
		{"s,level %\n0,1\n9,0.5\n", "--level-unit", batterytable.Options{LevelUnit: batterytable.Fraction}, "100@0 50@9"},
		{"s,a level,b level\n0,100,90\n9,99,80\n", `both "a level" and "b level"`, batterytable.Options{LevelColumn: "B LEVEL"}, "90@0 80@9"},
		{"s,%,battery\n0,30,100\n9,31,99\n", `both "%" and "battery"`, batterytable.Options{LevelColumn: "battery"}, "100@0 99@9"},
		{"time (h:mm),level\n0,100\n0.25,99\n", "is a plain number", batterytable.Options{TimeOptions: tabletext.TimeOptions{TimeUnit: "d"}}, "100@0 99@21600"},
		{"x,y\n100,0\n99,9\n", traceformat.ErrOtherFormat.Error(), batterytable.Options{TimeColumn: "2", LevelColumn: "x", TimeOptions: tabletext.TimeOptions{TimeUnit: "s"}}, "100@0 99@9"},
	} {
		plain.WantError(t, c.text, c.message)
		with(c.options).Want(t, c.text, c.want)
	}
}

func TestBrokenTablesAreRefused(t *testing.T) {
	for text, message := range map[string]string{
		"time_s,temperature,remarks\n0,40,\n9,39,\n":                                  traceformat.ErrOtherFormat.Error(),
		"s,level\n0,100\n9,187\n":                                                     "log:3: level 187 is outside 0..100",
		"s,level\n#DIV/0!,100\n9,99\n":                                                "log:2: the row has level",
		"s,level\n0,\n9,\n":                                                           `no numbers under both "s" and "level"`,
		"hours,minutes,level\n0,0,100\n0,30,95\n1,0,90\n":                             "the time may be split",
		"time,level\n2024-01-01T10:00+01:00,100\n2024-01-01T11:00,90\n":               "log:3: time \"2024-01-01T11:00\" is in another time zone",
		"s,level\n0,100\n9,9O\n":                                                      `log:3: level "9O" is not a number`,
		"s,level\n0,100\n9,87,5\n":                                                    "log:3: the row has 3 cells",
		"s,level\n0,100\n,99\n9,98\n":                                                 "log:3: the row has level",
		"s,level,note\n0,100,\"a\n5,99,b\n9,98,c\n":                                   "log:2: the quote",
		"s,level,phone\n0,100,a\n0,90,b\n":                                            "log:3: the table mixes the devices",
		"s,level\n0,9\n5,4\n1,8\n4,5\n2,7\n3,6\n":                                     "sort the rows",
		"time,level\n1.7E+12,100\n1.70001E+12,99\n":                                   "lost its last digits",
		"time,level\n2024-02-30 1:00,100\n":                                           "log:2: time \"2024-02-30 1:00\" is no date",
		"time,level\n2024-01-01,100\n2024-01-01,99\n":                                 "is the time of every row",
		"time,level\n2024-03-01 12:30,90\n2024-03-01 12:50,89\n2024-03-01 01:10,88\n": "log:4: time \"2024-03-01 01:10\" seems to be of a 12-hour clock",
		"time,level\n50:00.0,90\n55:00.0,89\n00:00.0,88\n":                            "log:4: time \"00:00.0\" has lost its hours",
		"day,time,level\n1,20:00:00,90\n2,21:00:00,70\n":                              "log:3: time \"21:00:00\" is on another day",
		"time,level\nFri 20:00:00,90\nFri 22:00:00,89\nMon 08:00:00,70\n":             "log:4: time \"Mon 08:00:00\" is on another day",
		"min,level\n0,100\n30,95\n600,90\n90,85\n120,80\n":                            "log:4: time \"600\" does not lie between",
		"min,level\n0,100\n100,95\n200,90\n30,85\n400,80\n":                           "log:5: time \"30\" does not lie between",
		"time (mm:ss),level\n0:00:00,100\n30:00:00,95\n":                              "taken minutes for hours",
		"s,model,serial,level\n0,P7,a,100\n1,P7,b,99\n":                               "log:3: the table mixes the devices",
		"s,x,level\n0,a,90\n1,b,99\n2,a,89\n3,b,98\n4,a,88\n5,b,97\n6,a,87\n7,b,96\n8,a,86\n9,b,95\n10,a,85\n": "log:3: the level leaps from 90 to 99",
		"s,level\n0,100\n" + strings.Repeat("9", 2<<20):                                                        "over the limit",
	} {
		plain.WantError(t, text, message)
	}
}

func TestANightWithoutRowsEndsNoRun(t *testing.T) {
	plain.Want(t, "time,level\n22:00:00,90\n22:30:00,89\n7:00:00,70\n", "90@0 89@1800 70@32400")
	plain.Want(t, "time,level\n0:00:00,90\n1:00:00,50\n0:00:00,90\n1:00:00,40\n", "90@0 50@3600 | 90@0 40@3600")
}

func TestAChangeOfTheClocksAddsNoHour(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	inBerlin := logtest.Parser(func(r io.Reader, name string) (*runs.Log, error) {
		log, err := plain(r, name)
		if err == nil {
			log.Zone = berlin
		}
		return log, err
	})
	for _, evening := range []time.Time{time.Date(2024, 3, 30, 22, 0, 0, 0, time.UTC), time.Date(2024, 10, 26, 22, 0, 0, 0, time.UTC)} {
		for _, step := range []time.Duration{5 * time.Minute, 30 * time.Minute, time.Hour, 70 * time.Minute, 5 * time.Hour} {
			local, utc, want := "time,level\n", "time,level\n", ""
			for i := range int(10 * time.Hour / step) {
				at := evening.Add(time.Duration(i) * step)
				local += fmt.Sprintf("%s,%g\n", at.In(berlin).Format(time.DateTime), 100-float64(i)/2)
				utc += fmt.Sprintf("%s,%g\n", at.Format(time.DateTime), 100-float64(i)/2)
				want += fmt.Sprintf(" %g@%g", 100-float64(i)/2, at.Sub(evening).Seconds())
			}
			plain.WantError(t, local, "--time-zone")
			inBerlin.Want(t, local, want[1:])
			if step <= time.Hour {
				plain.Want(t, utc, want[1:])
			}
		}
	}
}

func TestOtherColumnsTakeThePacksUnits(t *testing.T) {
	want := traceformat.Reading{
		LevelPct: 100, Status: traceformat.StatusDischarging, VoltageUV: traceformat.Some[int64](4_200_000),
		CurrentUA: traceformat.Some[int64](-350_000), TemperatureC: traceformat.Some(31.5),
	}
	for _, text := range []string{
		"s;level;Status;Voltage (V);Current (mA);Temp °C\n0;100;Discharging;4,2;350;31,5\n9;99\n",
		"s,level,plugged,voltage,current,temperature\n0,100,false,4200,-0.35,315\n9,99\n",
		"s,level,plugged,voltage,current,temperature\n0,100,0,4200000,350000,315\n9,99\n",
	} {
		if got := plain.Want(t, text, "100@0 99@9").Traces[0].Battery[0]; got != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
	idle := plain.Want(t, "s,level,current (µA)\n0,100,976\n9,99,976\n", "100@0 99@9")
	if got := idle.Traces[0].Battery[0].CurrentUA.Value; got != -976 {
		t.Errorf("a stated 976 µA became %d", got)
	}
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, text := range spellings {
		seeds = append(seeds, text)
	}
	plain.Fuzz(f, seeds...)
}

func BenchmarkElapsed(b *testing.B) {
	plain.Benchmark(b, "time_ms,level\n", func(i, level int) string { return fmt.Sprintf("%d,%d", 1000*i, level) })
}

func BenchmarkISO8601(b *testing.B) {
	plain.Benchmark(b, "time,level,status,voltage\n", func(i, level int) string {
		return fmt.Sprintf("%s,%d%%,Discharging,4.%03d", time.Unix(1.7e9+int64(i), 0).UTC().Format(time.RFC3339), level, 3*level)
	})
}

func ExampleRead() {
	text := "Idle test\n\nElapsed;Battery\n0:00:00;100%\n1:30:00;87,5%\n"
	log, err := batterytable.Read(strings.NewReader(text), "idle.csv", batterytable.Options{})
	if err != nil {
		panic(err)
	}
	pack, _ := log.Split()
	fmt.Println(pack.Traces[0].Curve().Knots)
	// Output: [{0 100} {5400000 87.5}]
}
