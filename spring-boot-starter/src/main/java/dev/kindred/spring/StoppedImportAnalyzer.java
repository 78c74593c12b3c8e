package dev.kindred.spring;

import dev.kindred.TableCopy;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows an import's findings once. They are a usual step of moving in, and a stack trace would bury them. */
final class StoppedImportAnalyzer extends AbstractFailureAnalyzer<TableCopy.Stopped> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, TableCopy.Stopped stopped) {
        return new FailureAnalysis(stopped.getMessage(), "Make these changes, and start again.", stopped);
    }
}
