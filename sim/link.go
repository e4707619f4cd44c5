package sim

import (
	"math"
	"slices"

	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// A Link prices the transfers of one phone, in time and energy. The zero Link
// is ideal: free and instant.
type Link struct {
	SmallJPerKiB float64 // for messages of up to 10 KiB
	LargeJPerKiB float64
	// The time for which a message occupies the link runs straight from 0
	// through these two points, and is proportional to its size from 100 KiB on.
	MSFor10KiB, MSFor100KiB float64
	// DelayMS is the time from a message's last byte leaving until it arrives.
	// The link is free for the next message meanwhile.
	DelayMS float64
}

// The sizes of the grid's own messages.
const (
	reportBytes       = 2346
	ackBytes          = 2346
	stealRequestBytes = 2366
)

// PieceBytes is the most that a link carries at a time. A larger message goes in
// pieces, each paid for as it ends.
const PieceBytes = 1 << 20

// maxPieces keeps a message from taking a run for ever. One of over 64 GiB thus
// goes in larger pieces.
const maxPieces = 1 << 16

// DefaultRSSIdBm is the signal strength of a phone that is given none.
const DefaultRSSIdBm = -50

// WiFi returns the link of a phone of 2013 at a signal strength. It interpolates
// between the measurements of Ding et al. (2013), and clamps outside them.
func WiFi(rssiDBm float64) Link {
	measured := [...]struct {
		rssiDBm float64
		Link
	}{
		{-50, Link{0.00999, 0.0018648, 125, 250, 0}},
		{-80, Link{0.010656, 0.0022644, 125, 400, 0}},
		{-85, Link{0.01332, 0.00333, 225, 600, 0}},
		{-90, Link{0.034632, 0.012654, 875, 3900, 0}},
	}
	i := 1
	for i < len(measured)-1 && rssiDBm < measured[i].rssiDBm {
		i++
	}
	strong, weak := measured[i-1], measured[i]
	share := min(max((rssiDBm-strong.rssiDBm)/(weak.rssiDBm-strong.rssiDBm), 0), 1)
	between := func(a, b float64) float64 { return a*(1-share) + b*share }
	return Link{
		SmallJPerKiB: between(strong.SmallJPerKiB, weak.SmallJPerKiB),
		LargeJPerKiB: between(strong.LargeJPerKiB, weak.LargeJPerKiB),
		MSFor10KiB:   between(strong.MSFor10KiB, weak.MSFor10KiB),
		MSFor100KiB:  between(strong.MSFor100KiB, weak.MSFor100KiB),
	}
}

// ModernWiFi is [WiFi] made faster, to the 30 Mbit/s that phones of 2022 reached
// at the best signal. The radio's power stays, so the joules fall with the time.
func ModernWiFi(rssiDBm float64) Link {
	const bitsPerSecond = 30e6
	factor := 100 * msPerKiB(bitsPerSecond) / WiFi(DefaultRSSIdBm).MSFor100KiB
	old := WiFi(rssiDBm)
	return Link{
		SmallJPerKiB: old.SmallJPerKiB * factor,
		LargeJPerKiB: old.LargeJPerKiB * factor,
		MSFor10KiB:   old.MSFor10KiB * factor,
		MSFor100KiB:  old.MSFor100KiB * factor,
	}
}

func msPerKiB(bitsPerSecond float64) float64 { return 1024 * 8 * 1000 / bitsPerSecond }

// WithSpeed returns the link with the same joules for each byte, but a fixed
// delay and bandwidth. An infinite bandwidth and no delay make it instant.
func (l Link) WithSpeed(delayMS, bitsPerSecond float64) Link {
	l.DelayMS = delayMS
	l.MSFor10KiB = 10 * msPerKiB(bitsPerSecond)
	l.MSFor100KiB = 100 * msPerKiB(bitsPerSecond)
	return l
}

// WithBandwidth returns the link with a fixed bandwidth and the same power of
// the radio, so that the joules follow the time. The link must not be instant.
func (l Link) WithBandwidth(bitsPerSecond float64) Link {
	changed := l.WithSpeed(l.DelayMS, bitsPerSecond)
	changed.SmallJPerKiB *= changed.MSFor10KiB / l.MSFor10KiB
	changed.LargeJPerKiB *= changed.MSFor100KiB / l.MSFor100KiB
	return changed
}

// Joules returns what sending or receiving a message costs the phone.
func (l *Link) Joules(bytes int64) float64 {
	kib := float64(bytes) / 1024
	if kib <= 10 {
		return kib * l.SmallJPerKiB
	}
	return kib * l.LargeJPerKiB
}

// DurationMS returns how long a message takes on a free link, with the delay.
func (l *Link) DurationMS(bytes int64) float64 { return l.DelayMS + l.busyMS(bytes) }

// JobMS returns how long a job occupies the link in all: with its input, its
// output and the acknowledgement of that, each in whole milliseconds.
func (l *Link) JobMS(inputBytes, outputBytes int64) float64 {
	return math.Ceil(l.busyMS(inputBytes)) + math.Ceil(l.busyMS(outputBytes)) + math.Ceil(l.busyMS(ackBytes))
}

// busyMS returns how long a message occupies the link.
func (l *Link) busyMS(bytes int64) float64 {
	switch kib := float64(bytes) / 1024; {
	case kib <= 10:
		return l.MSFor10KiB * kib * 0.1
	case kib <= 100:
		return l.MSFor10KiB + (l.MSFor100KiB-l.MSFor10KiB)*(kib-10)/90
	default:
		return l.MSFor100KiB * kib / 100
	}
}

// A Piece is the part of a message that a link carries at one time.
type Piece struct {
	Bytes, DurationMS int64
	Joules            float64
	Last              bool
}

// Piece returns the piece of a message that follows its first sentBytes. Times
// are rounded so that the pieces together take as long as the whole would.
func (l *Link) Piece(messageBytes, sentBytes int64) Piece {
	wholeMS, wholeJ := l.busyMS(messageBytes), l.Joules(messageBytes)
	if messageBytes <= PieceBytes {
		return Piece{Bytes: messageBytes, DurationMS: queue.After(0, wholeMS), Joules: wholeJ, Last: true}
	}
	bytes := min(messageBytes-sentBytes, max(PieceBytes, messageBytes/maxPieces))
	share := func(bytes int64) float64 { return float64(bytes) / float64(messageBytes) }
	durationMS := queue.After(0, wholeMS*share(sentBytes+bytes)) - queue.After(0, wholeMS*share(sentBytes))
	return Piece{Bytes: bytes, DurationMS: durationMS, Joules: wholeJ * share(bytes), Last: sentBytes+bytes == messageBytes}
}

func (l *Link) valid() bool {
	costs := []float64{l.SmallJPerKiB, l.LargeJPerKiB, l.MSFor10KiB, l.MSFor100KiB, l.DelayMS}
	return slices.Min(costs) >= 0 && slices.Max(costs) <= math.MaxFloat64
}

func (l *Link) instant() bool { return l.MSFor100KiB == 0 && l.DelayMS == 0 }
func (l *Link) free() bool    { return l.SmallJPerKiB == 0 && l.LargeJPerKiB == 0 }

func (c *Config) hasIdealNetwork() bool {
	for i := range c.Phones {
		if link := c.Phones[i].Link; link != nil && !(link.instant() && link.free()) {
			return false
		}
	}
	return c.SharedMbps == 0
}
