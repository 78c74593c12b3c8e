@import java.util.List
@param List<String> hints
@for(String hint : hints)<p class="problem hint" role="status">${hint}</p>@endfor
