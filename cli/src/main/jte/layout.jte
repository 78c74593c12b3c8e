@import dev.kindred.cli.internal.view.PageLayout
@import gg.jte.Content
@import java.util.List
@import java.util.Locale
@param PageLayout frame
@param String title
@param String section = ""
@param String kind = ""
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  @template.head(title = title)
</head>
<body class="framed">
  <nav class="side" aria-label="Console">
    <a class="brand" href="${frame.link("/")}"><img src="/icon.svg" alt="" width="26" height="26">Kindred
      @if(frame.readOnly())<span class="tag">read-only</span>@endif</a>
    <ul>
      @for(String name : List.of("Overview", "Query", "Indexes", "Storage", "Conflicts"))
        <li><a href="${frame.link(name.equals("Overview") ? "/" : "/" + name.toLowerCase(Locale.ROOT))}" aria-current="${name.equals(section) ? "page" : null}">${name}</a></li>
      @endfor
    </ul>
    @if(frame.namespaces().size() > 1)
      <form action="/">
        <label class="label" for="namespace">Namespace</label>
        <div class="row">
          <select id="namespace" name="ns">
            @for(String namespace : frame.namespaces())
              @if(namespace.isEmpty())
                <option value="">(default)</option>
              @else
                <option selected="${namespace.equals(frame.namespace())}">${namespace}</option>
              @endif
            @endfor
          </select>
          <button class="quiet">Go</button>
        </div>
      </form>
    @endif
    <h2 class="label">Kinds</h2>
    <ul>
      @for(String each : frame.kinds())
        <li><a class="${each.startsWith("_") ? "faint" : null}" href="${frame.link("/kind", "name", each)}" aria-current="${each.equals(kind) ? "page" : null}">${each}</a></li>
      @endfor
    </ul>
  </nav>
  <main>${content}</main>
</body>
</html>
