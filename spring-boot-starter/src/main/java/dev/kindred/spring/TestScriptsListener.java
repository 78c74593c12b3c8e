package dev.kindred.spring;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.jdbc.SqlScriptsTestExecutionListener;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Tells {@link TestScripts} when Spring's listener for {@code @Sql} is at work. One stands on each side of it, and Spring calls them in order before a test, and in reverse after it. */
abstract class TestScriptsListener extends AbstractTestExecutionListener {
    static final class Before extends TestScriptsListener {
        @Override
        public int getOrder() {
            return SqlScriptsTestExecutionListener.ORDER - 1;
        }
    }

    static final class After extends TestScriptsListener {
        @Override
        public int getOrder() {
            return SqlScriptsTestExecutionListener.ORDER + 1;
        }
    }

    @Override
    public void beforeTestClass(TestContext test) {
        TestScripts.setRunning(this instanceof Before);
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        TestScripts.setRunning(this instanceof Before);
    }

    @Override
    public void afterTestMethod(TestContext test) {
        TestScripts.setRunning(this instanceof After);
    }

    @Override
    public void afterTestClass(TestContext test) {
        TestScripts.setRunning(this instanceof After);
    }
}
