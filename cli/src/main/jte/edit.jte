@import dev.kindred.cli.internal.view.Field
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.EntityJson
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.KeyText
@import java.util.List
@param PageLayout frame
@param Key key
@param String keyText
@param long version
@param List<Field> fields
@param String problem = null
@param String retyped = null
!{var title = key.isComplete() ? "Edit " + KeyText.format(key) : "New " + key.kind();}
@template.layout(frame = frame, title = title, kind = key.kind(), content = @`
  <header><h1>${title}</h1></header>
  @if(problem != null)<p class="problem" role="alert">${problem}</p>@endif
  <form method="post" action="${Links.to("/edit", key)}">
    @template.secret(frame = frame)
    <input type="hidden" name="version" value="${version}">
    @if(!key.isComplete())
      <p class="row">
        <label for="newKey">Key</label>
        <input class="code" id="newKey" name="newKey" value="${keyText}" size="40">
        <span class="faint">A question mark stands for a generated id.</span>
      </p>
    @endif
    <div class="card">
      <table class="editor">
        <thead><tr><th>Property</th><th>Type</th><th class="wide">Value</th><th>Indexed</th><th>Remove</th></tr></thead>
        <tbody>
          @for(int i = 0; i < fields.size(); i++)
            !{var field = fields.get(i);}
            <tr>
              <th class="name" scope="row">
                @if(field.stored())
                  ${field.name()}<input type="hidden" name="stored${i}" value="${EntityJson.formatValue(field.name())}">
                @else
                  <input name="name${i}" value="${field.name()}" placeholder="New property" aria-label="Name of a new property" size="14">
                @endif
              </th>
              @if(field.type().equals(Field.KEPT))
                <td colspan="2" class="faint">Too large to edit here; it stays as it is.<input type="hidden" name="type${i}" value="${Field.KEPT}"></td>
              @else
                <td>
                  <select name="type${i}" aria-label="Type of ${field.name()}">
                    @for(String type : Field.TYPES)<option selected="${type.equals(field.type())}">${type}</option>@endfor
                  </select>
                </td>
                <%-- A browser drops the first line break in a text area. --%>
                <td><textarea class="${field.type().equals("string") ? null : "code"}" name="value${i}" rows="${field.rows()}" placeholder="${field.example()}" aria-label="Value of ${field.name()}" dir="auto">${"\n" + field.text()}</textarea></td>
              @endif
              <td><input type="checkbox" name="indexed${i}" checked="${field.indexed()}" aria-label="Index ${field.name()}"></td>
              <td>@if(field.stored())<input type="checkbox" name="removed${i}" checked="${field.removed()}" aria-label="Remove ${field.name()}">@endif</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    @if(retyped != null)
      <p><label><input type="checkbox" name="retyped" value="${retyped}"> I mean to change these types</label></p>
    @endif
    <p class="row">
      <button disabled="${frame.readOnly()}">Save</button>
      <a class="button quiet" href="${key.isComplete() ? Links.to("/entity", key) : frame.link("/kind", "name", key.kind())}">Cancel</a>
      <span class="faint">Lists and embedded entities are JSON, as in an export. A new property without a value is left out.</span>
    </p>
  </form>
`)
