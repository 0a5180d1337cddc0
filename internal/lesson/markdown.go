package lesson

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// markdown has CommonMark's parsers but for the two of HTML, so a tag is shown as the text that it is.
var markdown = parser.New(
	parser.WithDefaultParsers(false),
	parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(parser.NewEmphasisParser(), 500),
	),
	parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
	parser.WithExtensions(extension.NewTaskListItemParser(), extension.NewTableParser()),
)

// renderer empties links that would run a script.
var renderer = html.New(html.WithExtensions(
	extension.NewTaskListItemHTMLRenderer(),
	extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
))

// source is a lesson's text.
type source []byte

// raw returns a heading's own text.
func (s source) raw(heading *ast.Heading) string { return text.NewLines(heading.Source()).Str(s) }

// kind returns the first word after a code block's fence, or "".
func (s source) kind(code *ast.CodeBlock) string {
	kind, _ := code.Language(s)
	return kind
}

// line returns the number of the line where a block starts.
func (s source) line(node ast.Node) int {
	return 1 + bytes.Count(s[:max(0, node.Pos())], []byte("\n"))
}
