package dev.kindred.blog.domain;

import java.util.regex.Pattern;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** An entry's words as a reader sees them. To the search index, {@code _Hobbit_} and {@code Node.js} are one word each. */
final class VisibleWords extends AbstractVisitor {
    private static final int DEEPEST = 20;
    private static final Parser PARSER = Parser.builder()
            .maxOpenBlockParsers(DEEPEST)
            .maxInlineNesting(DEEPEST)
            .build();

    /** What Unicode's rules keep inside a word, but for the apostrophe. */
    private static final Pattern JOINER = Pattern.compile("[\\p{Pc}.:,;·]");

    private final StringBuilder words = new StringBuilder();

    private VisibleWords() {}

    static String of(Draft draft) {
        VisibleWords body = new VisibleWords();
        PARSER.parse(draft.body()).accept(body);
        return JOINER.matcher(draft.title() + " " + draft.tags() + body.words).replaceAll(" ");
    }

    @Override
    public void visit(Text text) {
        words.append(text.getLiteral());
    }

    @Override
    public void visit(Code code) {
        words.append(code.getLiteral());
    }

    @Override
    public void visit(FencedCodeBlock code) {
        words.append(' ').append(code.getLiteral());
    }

    @Override
    public void visit(IndentedCodeBlock code) {
        words.append(' ').append(code.getLiteral());
    }

    @Override
    public void visit(HtmlBlock html) {
        words.append(' ').append(html.getLiteral());
    }

    @Override
    public void visit(HtmlInline html) {
        words.append(html.getLiteral());
    }

    @Override
    public void visit(Paragraph paragraph) {
        words.append(' ');
        visitChildren(paragraph);
    }

    @Override
    public void visit(Heading heading) {
        words.append(' ');
        visitChildren(heading);
    }

    @Override
    public void visit(SoftLineBreak lineBreak) {
        words.append(' ');
    }

    @Override
    public void visit(HardLineBreak lineBreak) {
        words.append(' ');
    }
}
