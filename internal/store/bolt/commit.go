package bolt

import (
	"errors"
	"strconv"

	"go.etcd.io/bbolt"

	"autoencoder-playground/internal/store"
)

type commit struct {
	store.Batch
	done bool
	err  error
}

// Commit shares one transaction, and so one wait for the disk, among all the batches that came during the last.
// bbolt's own Batch gathers for a fixed time instead, which delays a lone writer or else fails to gather a crowd.
func (f *File) Commit(batch store.Batch) error {
	mine := &commit{Batch: batch}
	f.queueing.Lock()
	f.waiting = append(f.waiting, mine)
	f.queueing.Unlock()

	f.committing.Lock()
	defer f.committing.Unlock()
	if !mine.done {
		f.queueing.Lock()
		group := f.waiting
		f.waiting = nil
		f.queueing.Unlock()
		if f.commit(group...) != nil && len(group) > 1 {
			for _, c := range group { // so that one's fault is not all's
				_ = f.commit(c)
			}
		}
	}
	return mine.err
}

func (f *File) commit(group ...*commit) error {
	err := f.transact((*bbolt.DB).Update, func(tx *bbolt.Tx) error {
		err := prepare(tx)
		for i := 0; i < len(group) && err == nil; i++ {
			err = apply(tx, group[i].Batch)
		}
		return err
	})
	for _, c := range group {
		c.done, c.err = true, err
	}
	return err
}

// prepare starts a new file, and keeps older programs out of one as soon as this one writes to it.
func prepare(tx *bbolt.Tx) error {
	for _, name := range [][]byte{metaBucket, entryBucket, partBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	if version := strconv.Itoa(store.Version); string(tx.Bucket(metaBucket).Get(versionKey)) != version {
		return tx.Bucket(metaBucket).Put(versionKey, []byte(version))
	}
	return nil
}

func apply(tx *bbolt.Tx, batch store.Batch) error {
	id := []byte(batch.ID)
	parts, err := tx.Bucket(partBucket).CreateBucketIfNotExists(id)
	if err != nil {
		return err
	} else if batch.Delete {
		return errors.Join(tx.Bucket(partBucket).DeleteBucket(id), tx.Bucket(entryBucket).Delete(id))
	}
	for name, chunk := range batch.Chunks {
		bucket, err := parts.CreateBucketIfNotExists([]byte(name))
		if err == nil {
			err = bucket.Put(chunkKey, chunk)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range bucketsOf(parts) {
		if batch.Keep != nil && !batch.Keep(name) {
			err = errors.Join(err, parts.DeleteBucket([]byte(name)))
		}
	}
	if batch.Entry != nil {
		err = errors.Join(err, tx.Bucket(entryBucket).Put(id, batch.Entry))
	}
	return err
}
