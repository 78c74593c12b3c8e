@import dev.kindred.blog.web.Show
@import java.util.List
@param List<String> tags
@if(!tags.isEmpty())
  <ul class="tags" aria-label="Tags">
    @for(String tag : tags)
      <li><a href="${Show.tagLink(tag)}">${tag}</a></li>
    @endfor
  </ul>
@endif
