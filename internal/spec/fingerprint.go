package spec

import (
	"crypto/sha256"
	"fmt"
	"io"

	"go.yaml.in/yaml/v4"
)

// A Fingerprint is equal for two documents only if they have the same settings,
// spelt alike and in one order, and the same file for their paths to start from.
type Fingerprint [sha256.Size]byte

// Fingerprint returns the document's fingerprint.
func (d *Document) Fingerprint() Fingerprint {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", d.File)
	writeNode(hash, d.root)
	return Fingerprint(hash.Sum(nil))
}

func writeNode(w io.Writer, node *yaml.Node) {
	fmt.Fprintf(w, " %d %d %q %q %d", node.Kind, node.Style, node.Tag, node.Value, len(node.Content))
	for _, child := range node.Content {
		writeNode(w, child)
	}
}
