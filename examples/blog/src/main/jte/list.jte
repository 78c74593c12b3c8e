@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Show
@import dev.kindred.datastore.Page
@param String heading
@param String link
@param Page<Entry> page
@template.layout(title = heading, content = @`
  <h1 class="label">${heading}</h1>
  @for(Entry entry : page.items())
    <article class="summary">
      <h2 dir="auto"><a href="/entries/${entry.id()}">${entry.title()}</a></h2>
      @template.byline(entry = entry)
      <p class="excerpt" dir="auto">${Show.excerpt(entry.body())}</p>
      @template.tags(tags = entry.tags())
    </article>
  @else
    <p class="empty">There are no entries here. <a href="/entries/new">Write one.</a></p>
  @endfor
  @if(page.hasMore())
    <nav><a class="button quiet" rel="next" href="${link}after=${page.next().toString()}">Older entries</a></nav>
  @endif
`)
