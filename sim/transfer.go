package sim

import (
	"iter"

	"github.com/dewtrace/dewtrace/sim/internal/phone"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// A linkState is a phone's one link, which carries one piece at a time. Inputs
// wait in one line and all other messages in another. The two lines take turns,
// so that neither a backlog of inputs nor a large result holds up the other.
type linkState struct {
	instant      bool
	busy         bool // a piece is on the link
	carriesInput bool // that piece, or else the last one, is of an input
	isLastPiece  bool // of its message
	inputs       jobList
	messages     fifo[message]
	// The piece on the link.
	pieceBeganMS, pieceEndMS int64
	pieceJ                   float64
	freeMS                   int64 // when the last acknowledgement or owner's traffic ends
	// How far the first message of each line has got.
	input, other progress
	// delayed is nil on a link with no delay.
	delayed *fifo[delayedMessage]
	// cut is nil until a phone with [Retries] leaves.
	cut *cutLines
}

type progress struct{ beganMS, sentBytes int64 }

// A delayedMessage has left its sender, and has yet to arrive.
type delayedMessage struct {
	message
	beganMS, arrivalMS int64
}

type fifo[T any] struct {
	items []T
	head  int
}

func (f *fifo[T]) all() []T { return f.items[f.head:] }

func (f *fifo[T]) push(item T) {
	if f.head >= (len(f.items)+1)/2 { // half of the slice is spent, so use it again
		f.items, f.head = f.items[:copy(f.items, f.all())], 0
	}
	f.items = append(f.items, item)
}

func (f *fifo[T]) pop() T {
	f.head++
	return f.items[f.head-1]
}

var idealLink Link

func newLinkState(link *Link, shared bool) linkState {
	l := linkState{instant: link.instant() && !shared}
	if link.DelayMS > 0 {
		l.delayed = new(fifo[delayedMessage])
	}
	return l
}

// underWay yields the messages that have yet to arrive, but for the inputs that
// are still in their line.
func (l *linkState) underWay() iter.Seq[message] {
	return func(yield func(message) bool) {
		if l.delayed != nil {
			for _, m := range l.delayed.all() {
				if !yield(m.message) {
					return
				}
			}
		}
		for _, m := range l.messages.all() {
			if !yield(m) {
				return
			}
		}
	}
}

// present returns the message that the piece on the link is of, and its progress.
func (l *linkState) present() (message, *progress) {
	if l.carriesInput {
		return message{kind: input, job: l.inputs.head}, &l.input
	}
	return l.messages.all()[0], &l.other
}

func (l *linkState) nextMS() int64 {
	nextMS := Never
	if l.busy {
		nextMS = l.pieceEndMS
	}
	if l.cut != nil {
		nextMS = min(nextMS, l.cut.inputs.nextMS(), l.cut.results.nextMS())
	}
	if l.delayed != nil && len(l.delayed.all()) > 0 {
		return min(nextMS, l.delayed.all()[0].arrivalMS)
	}
	return nextMS
}

// send puts a message on a phone's link. The caller must reschedule the phone.
func (g *grid) send(n *node, m message) {
	l := &n.link
	switch {
	case g.idealNetwork:
		g.deliver(n, m, g.nowMS)
		return
	case l.instant:
		g.sendInstantly(n, m)
		return
	case m.kind == input:
		l.inputs.push(g.next, m.job)
	default:
		l.messages.push(m)
	}
	if !l.busy {
		g.beginPiece(n)
	}
}

func (g *grid) sendInstantly(n *node, m message) {
	if n.machine.Spend(g.nowMS, n.Link.Joules(g.bytes(m))+n.ackJoules(m), phone.Networking) {
		g.deliver(n, m, g.nowMS)
	} else {
		g.loseMessage(n, m)
	}
}

func (n *node) ackJoules(m message) float64 {
	if !m.acknowledged() {
		return 0
	}
	return n.Link.Joules(ackBytes)
}

// beginPiece puts the next piece on a free link, if there is one.
func (g *grid) beginPiece(n *node) {
	l := &n.link
	hasInput, hasOther := l.inputs.length > 0, len(l.messages.all()) > 0
	l.busy = hasInput || hasOther
	if l.busy {
		l.carriesInput = hasInput && !(hasOther && l.carriesInput)
		m, progress := l.present()
		piece := n.Link.Piece(g.bytes(m), progress.sentBytes)
		l.pieceBeganMS = max(g.nowMS, l.freeMS)
		l.pieceEndMS = min(l.pieceBeganMS+piece.DurationMS, Never)
		l.pieceJ, l.isLastPiece = piece.Joules, piece.Last
		if g.channel != nil {
			l.pieceEndMS = g.channel.carry(piece.Bytes, g.nowMS, l.pieceEndMS)
		}
		if progress.sentBytes == 0 {
			progress.beganMS = l.pieceBeganMS
		}
	}
	n.linkMS = l.nextMS()
}

// stepLink handles the link's event.
func (g *grid) stepLink(n *node) {
	l := &n.link
	if l.busy && l.pieceEndMS == g.nowMS {
		g.endPiece(n)
		return
	}
	if l.cut != nil && min(l.cut.inputs.nextMS(), l.cut.results.nextMS()) == g.nowMS {
		g.retry(n)
		return
	}
	m := l.delayed.pop()
	n.linkMS = l.nextMS()
	g.deliver(n, m.message, m.beganMS)
}

// endPiece pays for a piece, and with the last for the acknowledgement. It gets
// through only if the battery has charge left afterwards. If not, the phone goes
// flat at once, and loses its messages.
func (g *grid) endPiece(n *node) {
	l := &n.link
	m, progress := l.present()
	joules := l.pieceJ
	if l.isLastPiece {
		joules += n.ackJoules(m)
	}
	if !n.machine.Spend(g.nowMS, joules, phone.Networking) {
		return
	}
	if !l.isLastPiece {
		progress.sentBytes += n.Link.Piece(g.bytes(m), progress.sentBytes).Bytes
		g.beginPiece(n)
		return
	}
	progress.sentBytes = 0
	beganMS := progress.beganMS
	if l.carriesInput {
		l.inputs.pop(g.next)
	} else {
		l.messages.pop()
	}
	if m.acknowledged() {
		l.freeMS = queue.After(max(l.freeMS, g.nowMS), n.Link.busyMS(ackBytes))
	}
	if l.delayed != nil {
		l.delayed.push(delayedMessage{m, beganMS, queue.After(g.nowMS, n.Link.DelayMS)})
		g.beginPiece(n)
		return
	}
	g.beginPiece(n)
	g.deliver(n, m, beganMS)
}

// payForCutPiece pays for as much of the piece on the link as has gone.
func (g *grid) payForCutPiece(n *node) {
	l := &n.link
	if l.busy && g.nowMS > l.pieceBeganMS {
		share := float64(g.nowMS-l.pieceBeganMS) / float64(l.pieceEndMS-l.pieceBeganMS)
		n.machine.Spend(g.nowMS, share*l.pieceJ, phone.Networking)
	}
}

// cutLink loses every message of a phone that has left.
func (g *grid) cutLink(n *node) {
	cut := n.link
	n.link = newLinkState(n.Link, g.channel != nil)
	n.link.cut = cut.cut
	n.linkMS = n.link.nextMS()
	for m := range cut.underWay() {
		g.loseMessage(n, m)
	}
	for cut.inputs.length > 0 {
		g.loseMessage(n, message{kind: input, job: cut.inputs.pop(g.next)})
	}
}

// carryTraffic is the owner's own transfer. It costs its joules at once, and
// delays the grid's pieces that have not yet begun.
func (g *grid) carryTraffic(n *node) {
	bytes := n.traffic[0].Bytes
	n.setTraffic(n.traffic[1:])
	if n.machine.On() {
		n.machine.Spend(g.nowMS, n.Link.Joules(bytes), phone.OwnerUse)
	}
	if l := &n.link; n.online {
		busyUntilMS := max(g.nowMS, l.freeMS)
		if l.busy {
			busyUntilMS = max(busyUntilMS, l.pieceEndMS)
		}
		l.freeMS = queue.After(busyUntilMS, n.Link.busyMS(bytes))
	}
}

func (n *node) setTraffic(traffic []Traffic) {
	n.traffic, n.trafficMS = traffic, Never
	if len(traffic) > 0 {
		n.trafficMS = min(max(traffic[0].TimeMS, 0), Never)
	}
}
