package parallel

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestAheadWorksFromTheEndAndLeavesAPanicToTheCaller(t *testing.T) {
	if Workers < 2 {
		t.Skip("one core")
	}
	begun := make(chan int, 3)
	failing := sync.OnceFunc(func() { panic("in a task") })
	stop := Ahead(3, 1, func(task int) {
		if begun <- task; task == 1 {
			failing()
		}
	})
	first, second := <-begun, <-begun
	if stop(); first != 2 || second != 1 || len(spare) > 0 {
		t.Errorf("it did tasks %d and %d, and holds %d cores", first, second, len(spare))
	}
	defer func() {
		if recover() == nil {
			t.Error("the caller noticed nothing")
		}
	}()
	failing()
}

func TestAheadTakesOnlySpareCoresAndGivesWayToTraining(t *testing.T) {
	var begun atomic.Int32
	arrived, release := make(chan struct{}, 200), make(chan struct{})
	task := func(int) { begun.Add(1); arrived <- struct{}{}; <-release }
	stop, stopOther := Ahead(100, 100, task), Ahead(100, 100, task)
	for range Workers - 1 {
		<-arrived
	}
	SetCallers(1)
	defer SetCallers(0)
	close(release)
	for range cap(spare) { // which are free once the helpers have left of their own accord
		spare <- struct{}{}
	}
	for range cap(spare) {
		<-spare
	}
	stop()
	if stopOther(); int(begun.Load()) != Workers-1 {
		t.Errorf("%d tasks were begun on %d cores", begun.Load(), Workers)
	}
}
