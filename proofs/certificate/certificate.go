// Package certificate is the format in which derivations are stored.
// docs/certificates.md describes it byte by byte.
//
// Nothing that a certificate says is believed. The reading half of the package
// is trusted for one thing only: every tree that it makes is well formed.
package certificate

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// Version is the version of the format that this package reads and writes.
const Version = 1

const magic = "\x89TALCERT"

// A header starts the file, with its numbers little-endian.
type header struct {
	Magic    [len(magic)]byte
	Version  uint32
	Size     uint64 // of the file
	Checksum uint32 // of all that follows it
	Program  [sha256.Size]byte
}

const headerSize, checksumEnd = 56, 24

// The limits of a certificate.
const (
	maxPart   = 64 << 20 // bytes in a part, once inflated
	maxStep   = 4 << 20  // moves, witnesses, formulae and numbers in one step
	maxDepth  = 4000     // of formulae and paths
	maxSum    = 10_000   // variables in a sum
	maxNumber = 512      // bytes in a number of arithmetic evidence
)

// The reasons to refuse a certificate without replaying it.
var (
	ErrNotCertificate = errors.New("the file is not a certificate")
	ErrVersion        = errors.New("the certificate is in another version of the format")
	ErrTruncated      = errors.New("the certificate is truncated")
	ErrAltered        = errors.New("the certificate has been altered")
	ErrMalformed      = errors.New("the certificate is malformed")
)

// A File is a certificate whose parts have been found, but not yet read.
type File struct {
	// Program is the [Digest] of the program that it was made for.
	Program [sha256.Size]byte
	// Annotations has a record for each added annotation, and Lemmas for each lemma.
	Annotations, Lemmas Part
	// Code has a record for the jump to main, and then one for each block.
	Code []Part
}

// A Part is a run of records that are compressed together.
type Part struct {
	Count    int
	deflated []byte
}

// Open checks the frame of a certificate, and finds its parts.
func Open(data []byte) (*File, error) {
	if n := min(len(data), len(magic)); string(data[:n]) != magic[:n] {
		return nil, ErrNotCertificate
	}
	var h header
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return nil, fmt.Errorf("%w: it ends within its header", ErrTruncated)
	}
	switch size, intact := uint64(len(data)), crc32.ChecksumIEEE(data[checksumEnd:]) == h.Checksum; {
	case h.Version != Version:
		return nil, fmt.Errorf("%w: it has version %d, and this talcheck reads version %d", ErrVersion, h.Version, Version)
	case !intact && size < h.Size:
		return nil, fmt.Errorf("%w: it has %d of its %d bytes", ErrTruncated, size, h.Size)
	case !intact || size != h.Size:
		return nil, fmt.Errorf("%w: it does not match its own checksum and size", ErrAltered)
	}
	var parts []Part
	for rest := data[headerSize:]; len(rest) > 0; {
		count, n := binary.Uvarint(rest)
		deflated, after, ok := cutRecord(rest[max(n, 0):])
		if !ok || n <= 0 || count > maxPart || count == 0 && len(parts) >= 2 {
			return nil, malformed("a part has a wrong size")
		}
		parts, rest = append(parts, Part{int(count), deflated}), after
	}
	if len(parts) < 3 {
		return nil, malformed("a part is missing")
	}
	return &File{h.Program, parts[0], parts[1], parts[2:]}, nil
}

// cutRecord splits off bytes that their length precedes.
func cutRecord(data []byte) (record, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	return data[n:][:size], data[n:][size:], true
}

// An Inflater reads parts, one after another, into the same storage.
type Inflater struct {
	flate  io.Reader
	buffer bytes.Buffer
}

// Records returns the records of a part, whose Count the caller has bounded.
// They are good until the next call.
func (in *Inflater) Records(p Part) ([][]byte, error) {
	if in.flate == nil {
		in.flate = flate.NewReader(nil)
	}
	in.buffer.Reset()
	err := in.flate.(flate.Resetter).Reset(bytes.NewReader(p.deflated), nil)
	if err == nil {
		_, err = in.buffer.ReadFrom(io.LimitReader(in.flate, maxPart+1))
	}
	if err != nil || in.buffer.Len() > maxPart {
		return nil, fmt.Errorf("%w: a part does not inflate to at most %d MiB", ErrMalformed, maxPart>>20)
	}
	records, rest, ok := make([][]byte, p.Count), in.buffer.Bytes(), true
	for i := 0; i < p.Count && ok; i++ {
		records[i], rest, ok = cutRecord(rest)
	}
	if !ok || len(rest) > 0 {
		return nil, malformed("a part has a wrong number of records")
	}
	return records, nil
}

// Pack returns the file that holds some parts, each a list of records.
func Pack(program [sha256.Size]byte, parts [][][]byte) []byte {
	data := make([]byte, headerSize)
	var inflated []byte
	var deflated bytes.Buffer
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	for _, records := range parts {
		inflated = inflated[:0]
		for _, record := range records {
			inflated = appendRecord(inflated, record)
		}
		deflated.Reset()
		deflater.Reset(&deflated)
		_, _ = deflater.Write(inflated) // a Buffer does not fail
		_ = deflater.Close()
		data = appendRecord(binary.AppendUvarint(data, uint64(len(records))), deflated.Bytes())
	}
	checksum := crc32.Update(crc32.ChecksumIEEE(program[:]), crc32.IEEETable, data[headerSize:])
	h := header{[len(magic)]byte([]byte(magic)), Version, uint64(len(data)), checksum, program}
	_, _ = binary.Encode(data, binary.LittleEndian, h) // there is room
	return data
}

func appendRecord(data, record []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(record))), record...)
}
