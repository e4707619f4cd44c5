package scheduler

import (
	"cmp"
	"slices"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
	"github.com/dewtrace/dewtrace/traceformat"
)

// DefaultBatchWaitMS is how long a batch gathers jobs if nothing else is asked for.
const DefaultBatchWaitMS = 60_000

// Batching says when a batch of jobs is complete: when it has Size jobs, when
// its first has waited for WaitMS, or when no more are to come. A limit of 0
// does not apply. If both are 0, the wait is [DefaultBatchWaitMS].
type Batching struct {
	Size   int
	WaitMS int64
}

// MinMin is the MinMin of DewSim's family, for jobs that cost more to send than
// to compute. It takes a batch's jobs with the least data first. Each goes to
// the phone that has the most joules left after its transfers, and one that no
// phone can afford is dropped.
func MinMin(batching Batching) sim.NewScheduler {
	return func(proxy *sim.Proxy) (sim.Scheduler, error) { return newBatcher(proxy, batching), nil }
}

// MaxMin is [MinMin] with the most data first.
func MaxMin(batching Batching) sim.NewScheduler {
	return func(proxy *sim.Proxy) (sim.Scheduler, error) {
		b := newBatcher(proxy, batching)
		b.largestFirst = true
		return b, nil
	}
}

// A batcher gathers jobs, plans each batch as a whole, and then hands it out.
type batcher struct {
	proxy        *sim.Proxy
	batching     Batching
	largestFirst bool
	// improve may change a plan, which has a phone or nobody for each job. The
	// plan is not booked in the ledger meanwhile.
	improve func(batch []data, plan []int32) error
	// kept is nil unless each phone gets its planned jobs one at a time.
	kept *keptJobs

	ledger   *ledger
	bookings queue.Log[booking] // by JobID
	gathered span
	closesMS int64 // when the batch that is being gathered is complete
	complete []span
	planned  []sim.JobID
	noData   noDataNote
}

type booking struct {
	row   int32 // in the user's list, which breaks ties
	phone int32 // or nobody
}

// A span is the jobs of a batch. They arrive one after another, and so have
// consecutive IDs.
type span struct {
	first sim.JobID
	count int
}

func newBatcher(proxy *sim.Proxy, batching Batching) *batcher {
	if batching == (Batching{}) {
		batching.WaitMS = DefaultBatchWaitMS
	}
	b := &batcher{proxy: proxy, batching: batching, ledger: newLedger(proxy)}
	proxy.OnJobEndedWhileDeciding(b.jobEnded)
	return b
}

// JobWaits implements [sim.JobListener].
func (b *batcher) JobWaits(job sim.Job) {
	if hasComeBack := int(job.ID) < b.bookings.Len(); hasComeBack {
		b.rebook(job.ID, dataOf(job.Job), nobody)
		b.complete = append(b.complete, span{job.ID, 1})
		return
	}
	b.noData.check(b.proxy, job.Job)
	b.bookings.Add(booking{row: int32(job.Row), phone: nobody})
	if b.gathered.count == 0 {
		b.gathered.first = job.ID
		b.closesMS = job.ArrivalMS + cmp.Or(b.batching.WaitMS, sim.Never)
	}
	b.gathered.count++
	if b.gathered.count == b.batching.Size {
		b.closeBatch()
	}
}

// jobEnded frees a job's joules. From now on the phone's reports show what the
// job has cost.
func (b *batcher) jobEnded(fate sim.Fate) {
	if int(fate.ID) >= b.bookings.Len() { // the run ended before it arrived
		return
	}
	phone := b.bookings.At(int(fate.ID)).phone
	b.ledger.release(int(phone), dataOf(fate.Job.Job))
	if b.kept != nil && fate.State == sim.Dropped && phone != nobody {
		b.kept.passedOver = append(b.kept.passedOver, phone)
	}
}

func (b *batcher) closeBatch() {
	b.complete = append(b.complete, b.gathered)
	b.gathered = span{}
}

func (b *batcher) rebook(id sim.JobID, job data, phone int) {
	booking := b.bookings.At(int(id))
	b.ledger.release(int(booking.phone), job)
	b.ledger.book(phone, job)
	booking.phone = int32(phone)
}

// Pick implements [sim.Scheduler].
func (b *batcher) Pick(traceformat.Job) (int, error) {
	for {
		if len(b.planned) == 0 {
			err := b.refill()
			if err != nil || len(b.planned) == 0 {
				return sim.Hold, err
			}
		}
		id := b.planned[0]
		b.planned = b.planned[1:]
		phone := b.phoneFor(id)
		if phone == nobody {
			b.proxy.Choose(id)
			return sim.Drop, nil
		}
		if b.kept != nil && b.proxy.Phone(phone).Jobs > 0 {
			b.kept.add(phone, id)
			continue
		}
		b.proxy.Choose(id)
		return phone, nil
	}
}

// phoneFor returns a job's planned phone, or the best other if that has gone.
func (b *batcher) phoneFor(id sim.JobID) int {
	phone := int(b.bookings.At(int(id)).phone)
	if phone != nobody && !b.proxy.Phone(phone).Available {
		job := dataOf(b.proxy.Arrived()[id])
		b.ledger.readReports()
		phone = b.ledger.best(job)
		b.rebook(id, job, phone)
	}
	return phone
}

// refill finds the next jobs to hand out, if there are any.
func (b *batcher) refill() error {
	if b.kept != nil {
		b.planned = b.kept.due()
	}
	if b.gathered.count > 0 {
		if b.proxy.NowMS() >= b.closesMS || !b.proxy.MoreJobsComing() {
			b.closeBatch()
		} else {
			b.proxy.WakeAt(b.closesMS)
		}
	}
	if len(b.planned) > 0 || len(b.complete) == 0 {
		return nil
	}
	b.planned = b.inOrder(b.complete[0])
	b.complete = b.complete[1:]
	return b.plan(b.planned)
}

// A turn is a job's place in its batch.
type turn struct {
	bytes uint64 // inverted if the largest come first
	row   int32
	id    sim.JobID
}

func compareTurns(x, y turn) int {
	if x.bytes == y.bytes {
		return cmp.Compare(x.row, y.row)
	}
	return cmp.Compare(x.bytes, y.bytes)
}

// inOrder returns the jobs of a batch in the order in which they are placed.
func (b *batcher) inOrder(batch span) []sim.JobID {
	jobs := b.proxy.Arrived()
	turnOf := func(id sim.JobID) turn {
		bytes := uint64(jobs[id].InputBytes) + uint64(jobs[id].OutputBytes)
		if b.largestFirst {
			bytes = ^bytes
		}
		return turn{bytes, b.bookings.At(int(id)).row, id}
	}
	ids := make([]sim.JobID, batch.count)
	sorted := true // as jobs of one size are
	for i := range ids {
		ids[i] = batch.first + sim.JobID(i)
		sorted = sorted && (i == 0 || compareTurns(turnOf(ids[i-1]), turnOf(ids[i])) < 0)
	}
	if sorted {
		return ids
	}
	turns := make([]turn, len(ids))
	for i, id := range ids {
		turns[i] = turnOf(id)
	}
	slices.SortFunc(turns, compareTurns)
	for i := range turns {
		ids[i] = turns[i].id
	}
	return ids
}

// plan books each job of a batch, in its order, to a phone or to nobody.
func (b *batcher) plan(ids []sim.JobID) error {
	jobs := b.proxy.Arrived()
	b.ledger.readReports()
	placed := 0
	for _, id := range ids {
		job := dataOf(jobs[id])
		phone := b.ledger.best(job)
		b.rebook(id, job, phone)
		if phone != nobody {
			placed++
		}
	}
	// No plan beats one that has every job. One that has none means that no
	// phone can afford any.
	if b.improve == nil || placed == len(ids) || placed == 0 {
		return nil
	}
	batch, plan := make([]data, len(ids)), make([]int32, len(ids))
	for i, id := range ids {
		batch[i] = dataOf(jobs[id])
		plan[i] = b.bookings.At(int(id)).phone
		b.rebook(id, batch[i], nobody)
	}
	err := b.improve(batch, plan)
	for i, id := range ids {
		b.rebook(id, batch[i], int(plan[i]))
	}
	return err
}
