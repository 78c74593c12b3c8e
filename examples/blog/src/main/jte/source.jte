@import dev.kindred.blog.web.Field
@param Field field
@param String text
<label>
  <span>${field.label}</span>
  @if(field.isMultiline())
    <textarea readonly dir="auto" rows="12" autocomplete="off">${"\n" + text}</textarea>
  @else
    <input readonly dir="auto" value="${text}" autocomplete="off">
  @endif
</label>
