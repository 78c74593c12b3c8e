package dev.kindred.blog.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.Map;

/** Renders the templates, which escape every value that they print. */
final class Templates {
    private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(ContentType.Html);

    private Templates() {}

    static void render(Context request, String template, Map<String, Object> parameters) {
        StringOutput html = new StringOutput();
        ENGINE.render(template + ".jte", parameters, html);
        request.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
    }
}
