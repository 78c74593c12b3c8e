package dev.kindred.console.testing;

import dev.kindred.datastore.testing.Threads;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.NoSuchSessionException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium, kept off the network. Screenshots go to target/screenshots. */
public final class Browser implements AutoCloseable {
    public final ChromeDriver driver;

    /** Skips the calling tests where there is no browser. */
    public Browser() {
        File chromium = onPath("chromium");
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium)
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--hide-scrollbars",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .withTimeout(Duration.ofMinutes(2))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
        Assumptions.assumeTrue(found.isPresent(), program + " is not on the PATH, so nothing is tested in a browser");
        return found.orElseThrow();
    }

    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    public String text(String selector) {
        return find(selector).getText();
    }

    public int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Clicks the first link or button with that text, and waits for the next page. */
    public void follow(String text) {
        follow(driver.findElement(By.xpath("(//a|//button)[normalize-space()='" + text + "']")));
    }

    public void follow(WebElement element) {
        driver.executeScript("window.left = true");
        element.click();
        Threads.await(() -> {
            try {
                return Boolean.TRUE.equals(
                        driver.executeScript("return !window.left && document.readyState == 'complete'"));
            } catch (NoSuchSessionException e) {
                throw e;
            } catch (WebDriverException pageWentDuringTheScript) {
                return false;
            }
        });
    }

    public void type(String name, String text) {
        WebElement field = find("[name=" + name + "]");
        if (!field.getTagName().equals("select")) {
            field.clear();
        }
        field.sendKeys(text);
    }

    /** Shows the page as on a screen of that size, and in the dark colours if it has any. */
    public void emulate(int width, int height, boolean dark) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
    }

    public void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
