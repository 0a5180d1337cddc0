// Package plural makes a noun agree with a number.
package plural

import "fmt"

// Of returns "1 image", or "2 images".
func Of(count int, noun string) string { return fmt.Sprint(count, " ", Noun(count, noun)) }

// Noun is Of without the number.
func Noun(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}
